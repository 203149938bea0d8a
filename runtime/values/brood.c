#include "runtime/values/brood.h"

#include "platform/memory.h"
#include "runtime/call.h"
#include "runtime/vm.h"
#include "sessions/reserve.h"

static size_t capacity_of(unsigned size)
{
    return ((size_t)2 << size) - 1;
}

static size_t bytes_of(unsigned size)
{
    return sizeof(lw_brood) + capacity_of(size) * sizeof(lw_value);
}

static uint64_t all_of(const lw_brood *brood)
{
    return (UINT64_C(1) << capacity_of(brood->size)) - 1;
}

static void put_first(lw_brood **ring, lw_brood *brood)
{
    brood->next = *ring ? *ring : brood;
    brood->previous = *ring ? (*ring)->previous : brood;
    brood->previous->next = brood->next->previous = brood;
    *ring = brood;
}

static void take_out(lw_brood **ring, lw_brood *brood)
{
    brood->previous->next = brood->next;
    brood->next->previous = brood->previous;
    if (*ring == brood)
        *ring = brood->next == brood ? NULL : brood->next;
}

/* NULL if there is none. A stale parent must not be given the very brood that it lives in. */
static lw_brood *take_spare(unsigned size, const lw_value *parent)
{
    lw_spares *spares = lw_top->base ? &lw_frame_call(lw_top->base)->spares : NULL;
    if (!spares || !spares->of_size[size])
        return NULL;
    const lw_value *eldest = lw_eldest_of(parent);
    lw_brood *brood = spares->of_size[size];
    if (lw_is_child(eldest) && lw_brood_of(eldest) == brood)
        return NULL;
    spares->of_size[size] = brood->next;
    return brood;
}

bool lw_broods_add(lw_brood **ring, lw_value *parent, size_t count)
{
    unsigned size = 0;
    while (LW_RECYCLES && size < LW_BROOD_SIZES - 1 && capacity_of(size) < count)
        size++;
    lw_brood *brood = take_spare(size, parent);
    if (!brood) {
        brood = lw_reserve_take(bytes_of(size));
        if (!brood)
            return false;
        *brood = (lw_brood){.size = size};
    }
    brood->parent = parent;
    brood->vacant = all_of(brood);
    put_first(ring, brood);
    return true;
}

static void free_brood(lw_brood *brood)
{
    for (uint64_t stale = brood->stale; stale; stale &= stale - 1) {
        lw_value *child = &brood->children[__builtin_ctzll(stale)];
        if (LW_UNLIKELY(lw_value_has_memory(child)))
            lw_value_drop_all(child);
    }
    lw_reserve_give(brood, bytes_of(brood->size));
}

void lw_spares_free(lw_spares *spares)
{
    while (spares->exist) {
        spares->exist = false;
        for (size_t size = 0; size < LW_BROOD_SIZES; size++) {
            for (lw_brood *brood; (brood = spares->of_size[size]);) {
                spares->of_size[size] = brood->next;
                free_brood(brood);
            }
        }
    }
}

static void make_spare(lw_brood *brood)
{
    lw_frame *base = lw_top->base;
    lw_spares *spares = &lw_frame_call(base)->spares;
    brood->stale |= all_of(brood) & ~brood->vacant;
    brood->parent = NULL;
    brood->was_spare = true;
    brood->next = spares->of_size[brood->size];
    spares->of_size[brood->size] = brood;
    spares->exist = true;
    base->tenant = &lw_call_tenant;
    if (lw_top->depth > 0)
        lw_frame_soil(lw_top, &lw_call_tenant);
}

static bool any_call_is_running(void)
{
    return lw_calls_run_from(lw_frame_call(lw_top)->delivering ? lw_top->outer : lw_top);
}

/* Whether a suspended call may have handles into the brood. It has none into other VMs' broods, or
 * a thread that always has such a call would never free any. */
static bool is_seen_from_aside(const lw_brood *brood)
{
    if (LW_LIKELY(!lw_frames_any_suspended()))
        return false;
    const lw_value *eldest = lw_eldest_of(brood->parent);
    const lw_vm *vm = eldest->place == LW_IN_A_VM ? ((const lw_root *)eldest)->vm : NULL;
    return brood->was_spare || !vm || vm->suspended_calls > 0;
}

/* The brood is in no ring, and its children have been emptied. */
static void release(lw_brood *brood)
{
    if (any_call_is_running() || is_seen_from_aside(brood))
        make_spare(brood);
    else
        free_brood(brood);
}

void lw_broods_remove(lw_brood **ring, lw_value *child)
{
    lw_calls_forget(child);
    lw_value_empty(child);
    lw_brood *brood = lw_brood_of(child);
    uint64_t bit = UINT64_C(1) << (child->place - 1);
    brood->vacant |= bit;
    brood->stale |= bit;
    take_out(ring, brood);
    /* The last vacancies stay, or a stack could gain and lose a brood at every push and pop. */
    if (brood->vacant == all_of(brood) && (!LW_RECYCLES || (*ring && (*ring)->vacant)))
        release(brood);
    else
        put_first(ring, brood);
}

void lw_broods_drop(lw_brood *ring, lw_value *const *children, size_t count)
{
    bool may_be_seen = any_call_is_running() || lw_frames_any_suspended();
    for (size_t i = 0; i < count; i++) {
        lw_value *child = children[i];
        if (child && may_be_seen) {
            lw_calls_forget(child);
            lw_value_empty(child);
        } else if (child && LW_UNLIKELY(lw_value_has_memory(child))) {
            lw_value_drop_all(child);
        }
    }
    if (ring)
        ring->previous->next = NULL;
    for (lw_brood *brood; (brood = ring);) {
        ring = brood->next;
        release(brood);
    }
}

void lw_broods_set_parent(lw_brood *ring, lw_value *parent)
{
    for (lw_brood *brood = ring; brood; brood = brood->next == ring ? NULL : brood->next)
        brood->parent = parent;
}
