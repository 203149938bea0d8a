/* Turns an instruction's accesses into events. */
#include "stress/check/recorder/parts.h"
#include "stress/check/runner/turns.h"

#include <string.h>

enum { VECTOR = 16, SPINS = 12 };

/* The event whose value is to be read once its instruction has run. */
static _Thread_local struct {
    event *of;
    uintptr_t address;
} pending;

/* A thread that keeps looking at one word, and changes nothing else, is waiting for another. */
static void notice_spinning(const access_made *made)
{
    static _Thread_local uintptr_t latest[2];
    static _Thread_local unsigned repeats;
    bool looks = made->kind == EVENT_READ || made->kind == EVENT_ATOMIC;
    if (!looks || (made->address != latest[0] && made->address != latest[1])) {
        latest[1] = latest[0];
        latest[0] = made->address;
        repeats = 0;
        turns_progress();
    } else if (++repeats % SPINS == 0) {
        wait_for_others();
    }
}

/* The C library's string functions read whole vectors, before and beyond the string. Only the byte
 * that an argument points to is sure to be wanted. */
static void allow_for_overreading(access_made *made, const outcall *call)
{
    if (call && call->role == ROLE_COPIES)
        return;
    for (size_t i = 0; call && i < 2; i++) {
        if (call->arguments[i] - made->address < made->size) {
            *made = (access_made){call->arguments[i], 1, EVENT_READ, made->marks};
            return;
        }
    }
    made->marks |= MARK_VAGUE;
}

static event *record_access(access_made made, uintptr_t pc, uintptr_t stack)
{
    if (role_of(pc) == MODULE_RUNTIME && made.kind == EVENT_READ && made.size >= VECTOR)
        allow_for_overreading(&made, outcall_at(stack));
    if (role_of(made.address) == MODULE_RUNTIME || heap_is_runtimes(made.address))
        made.marks |= MARK_VAGUE;
    return record((event){.kind = (uint8_t)made.kind,
                          .address = place_of(made.address),
                          .size = made.size < UINT32_MAX ? (uint32_t)made.size : UINT32_MAX,
                          .marks = (uint8_t)made.marks},
                  pc, stack);
}

void access_begin(const access_made *accesses, size_t count, uintptr_t pc, uintptr_t stack)
{
    bool first = true;
    for (size_t i = 0; i < count && !muted; i++) {
        access_made made = accesses[i];
        if (!pages_hold(made.address))
            continue;
        bool is_slot = use_import_slot(made.address, made.kind != EVENT_READ, pc);
        if (!is_slot && first) {
            notice_spinning(&made);
            offer_switch();
            made.marks |= MARK_POINT;
            first = false;
        }
        if (!is_slot) {
            event *recorded_as = record_access(made, pc, stack);
            pending.of = made.size <= sizeof(uint64_t) ? recorded_as : NULL;
            pending.address = made.address;
        }
        pages_tire(made.address, made.kind != EVENT_READ, is_slot ? SLIGHT : WHOLE);
    }
}

void access_end(void)
{
    event *done = pending.of;
    pending.of = NULL;
    if (!done)
        return;
    uintptr_t mirror = mirror_of(pending.address, done->size);
    memcpy(&done->value, pointer_to(mirror ? mirror : pending.address), done->size);
    if (done->kind == EVENT_READ && !(done->marks & MARK_VAGUE) && heap_is_hosts(done->value))
        this_step.recalled = done->value;
    if (done->kind == EVENT_WRITE && heap_is_hosts(done->value))
        done->marks |= MARK_LENT;
    if (is_change(done) && realm_of(done->address) >= REALM_MODULE && heap_is_fresh(done->value))
        heap_seal();
}
