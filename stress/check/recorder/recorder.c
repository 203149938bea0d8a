#include "stress/check/recorder/parts.h"
#include "stress/check/runner/turns.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <unistd.h>

trial *recorded;
_Thread_local volatile char outside;
_Thread_local recording this_step;
_Thread_local bool muted;

static bool attached;
static uint16_t latest_step;

const char *recorder_probe(void)
{
    if (!processor_can_record())
        return "the processor has no XSAVE";
    if (!dispatch_begin())
        return "the kernel has no syscall user dispatch, which came in Linux 5.11";
    if (!thunk_for(0, 0))
        return "the system forbids memory that is both writable and executable";
    if (!heap_reserve())
        return "there is no room for the watched heap";
    modules_note_host();
    imports_spare_decoder();
    return NULL;
}

void recorder_prepare(trial *run)
{
    recorded = run->recorded ? run : NULL;
}

static region_kind region_for(const module *owner)
{
    if (owner->role == MODULE_RUNTIME)
        return REGION_RUNTIME;
    return owner->is_copy ? REGION_COPY : REGION_STATIC;
}

static void watch_new_modules(const scope *loaded)
{
    static size_t watched;
    modules_note_plugins(loaded);
    for (const module *each; (each = module_at(watched)); watched++) {
        if (each->role == MODULE_HOST)
            continue;
        if (!each->is_libc)
            imports_redirect(each);
        if (each->data_start < each->data_end)
            pages_add(each->data_start & -(uintptr_t)PAGE, round_up(each->data_end, PAGE),
                      region_for(each));
    }
}

void recorder_attach(const scope *loaded)
{
    if (!recorded)
        return;
    if (!faults_catch())
        give_up(SNAG_UNFOLLOWED);
    watch_new_modules(loaded);
    attached = true;
    heap_seal();
}

static void watch_more_modules(const scope *loaded)
{
    pages_lift();
    watch_new_modules(loaded);
    pages_watch();
}

void recorder_add_copies(const scope *loaded)
{
    bool any = false;
    for (size_t i = 0; i < loaded->count; i++)
        any |= lw_plugin_describe(loaded->plugins[i])->is_private;
    if (attached && any)
        watch_more_modules(loaded);
}

bool step_in(void)
{
    bool was_outside = outside;
    outside = false;
    return was_outside;
}

void step_out(bool was_outside)
{
    if (was_outside)
        pages_close();
    outside = (char)was_outside;
}

recording recorder_begin(recording inner)
{
    static _Thread_local bool dispatching;
    recording outer = this_step;
    if (!attached)
        return outer;
    step_in();
    if (!dispatching && !(dispatching = dispatch_begin()))
        give_up(SNAG_UNFOLLOWED);
    this_step = inner;
    this_step.active = true;
    this_step.outer_calls = outcall_count;
    latest_step = inner.step;
    pages_begin_step(recorded->steps[inner.step].keen);
    step_out(true);
    return outer;
}

void recorder_end(recording outer)
{
    if (!attached)
        return;
    step_in();
    if (this_step.has_loaded)
        watch_more_modules(NULL);
    heap_seal();
    outcall_count = this_step.outer_calls;
    this_step = outer;
    step_out(outer.active);
}

event *record(event what, uintptr_t pc, uintptr_t stack)
{
    int seat = turns_seat();
    if (!attached || seat == NO_SEAT || recorded->event_count >= MOST_EVENTS)
        return NULL;
    what.thread = (uint8_t)seat;
    what.step = seat < VM_THREADS ? this_step.step : latest_step;
    what.pc = place_of(pc);
    if (!what.site)
        what.site = what.pc;
    const outcall *call = stack ? outcall_at(stack) : NULL;
    if (call && role_of(pc) != MODULE_PLUGIN) {
        what.site = place_of(call->site);
        what.import = call->import;
    }
    if (this_step.serial || (call && call->to_host && role_of(pc) == MODULE_PLUGIN))
        what.marks |= MARK_SERIAL;
    /* Such threads can synchronise through a stack, which is not watched. */
    if (seat >= VM_THREADS)
        what.marks |= MARK_VAGUE;
    event *appended = &recorded->events[recorded->event_count];
    *appended = what;
    recorded->event_count++;
    return appended;
}

void offer_switch(void)
{
    if (++this_step.points != this_step.point)
        return;
    heap_seal();
    pages_close();
    this_step.at_point();
    step_in();
    pages_watch();
}

void record_at_point(event_kind kind, place address, unsigned marks, uintptr_t stack)
{
    offer_switch();
    record((event){.kind = (uint8_t)kind,
                   .address = address,
                   .size = 1,
                   .marks = (uint8_t)(marks | MARK_POINT)},
           0, stack);
    pages_spend(WHOLE);
}

void recorder_order(event_kind kind, const void *object)
{
    if (recorded)
        record((event){.kind = (uint8_t)kind, .address = (uintptr_t)object}, 0, 0);
}

place recorder_watched_place(uintptr_t address, size_t size)
{
    return attached && pages_hold(address) && pages_hold(address + size - 1) ? place_of(address)
                                                                             : 0;
}

bool wait_for_others(void)
{
    heap_seal();
    pages_close();
    bool hopeful = turns_stall();
    pages_watch();
    return hopeful;
}

void give_up(unsigned snag)
{
    step_in();
    recorded->snags |= snag;
    _exit(EXIT_FAILURE);
}

typedef struct newcomer {
    void *(*routine)(void *);
    void *argument;
    int seat;
    sem_t arrived; /* it is past the C library's start of a thread, which must not be watched */
} newcomer;

static void see_off(void *unused)
{
    (void)unused;
    step_in();
    record((event){.kind = EVENT_RELEASE, .address = pthread_self()}, 0, 0);
    this_step.active = false;
    pages_lift();
    turns_leave();
}

static void *welcome(void *data)
{
    newcomer *self = data;
    sigset_t needed;
    sigemptyset(&needed);
    sigaddset(&needed, SIGSEGV);
    sigaddset(&needed, SIGSYS);
    pthread_sigmask(SIG_UNBLOCK, &needed, NULL);
    sem_post(&self->arrived);
    turns_sit(self->seat);
    turns_progress();
    record((event){.kind = EVENT_ACQUIRE, .address = (uintptr_t)data}, 0, 0);
    this_step.active = dispatch_begin();
    pages_watch();
    void *result = NULL;
    pthread_cleanup_push(see_off, NULL);
    step_out(this_step.active);
    result = self->routine(self->argument);
    pthread_cleanup_pop(true);
    return result;
}

/* A thread that a plugin starts takes turns with the rest. One that a constructor starts cannot, as
 * the constructor may wait for it before there is anything to notice that. */
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
EXPORTED int pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                            void *(*routine)(void *), void *argument)
{
    static newcomer newcomers[MOST_THREADS];
    bool was_outside = step_in();
    if (attached)
        pages_lift();
    __typeof__(pthread_create) *create = dlsym(RTLD_NEXT, "pthread_create");
    int seat = was_outside ? turns_reserve(VM_THREADS) : NO_SEAT;
    if (seat != NO_SEAT) {
        newcomers[seat] = (newcomer){routine, argument, .seat = seat};
        sem_init(&newcomers[seat].arrived, 0, 0);
        routine = welcome;
        argument = &newcomers[seat];
        record((event){.kind = EVENT_RELEASE, .address = (uintptr_t)argument}, 0, 0);
    }
    int error = create(thread, attributes, routine, argument);
    if (error && seat != NO_SEAT)
        turns_cancel(seat);
    while (!error && seat != NO_SEAT && sem_wait(&newcomers[seat].arrived) != 0)
        continue;
    if (was_outside)
        pages_watch();
    step_out(was_outside);
    return error;
}
