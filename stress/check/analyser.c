#include "stress/check/analyser.h"

#include <string.h>

enum { WORD = 8, WIDEST = 64 * WORD, WIDEST_FREE = 1024 * WORD, BUCKETS = 1 << 12 };
enum { MOST_CONFLICTS = 256, BULK = 8, SMALL_CHANGE = 1 << 16 };

typedef struct clocks {
    uint32_t of[MOST_THREADS];
} clocks;

/* A bit for each lock. Locks past the 64th share bits, which can hide a race but not make one. */
typedef struct lockset {
    uint64_t any, exclusive;
} lockset;

/* The latest access to a word by one thread, at one instruction and under one lockset. */
typedef struct use {
    struct use *next;
    const event *made;
    uint32_t time;
    lockset locks;
    uint8_t bytes;
} use;

typedef struct word {
    struct word *next;
    place address;
    use *uses;
    clocks released; /* by a store here, or by the lock or other object that is here */
    uint64_t lock_bit;
    uint8_t atomic_bytes;
    bool contended;
} word;

enum { MOST_HELD = 32, PAGE_CLASSES = 64 };

typedef struct thread {
    clocks now;
    struct {
        word *lock;
        bool shared;
    } held[MOST_HELD];
    size_t held_count;
    const event *blind, *blind_to_writes; /* the latest of each */
    /* Pages fall into 64 classes. */
    uint64_t unseen_pages;               /* whose reads were missed in the step of `blind` */
    const event *releases[PAGE_CLASSES]; /* its latest store that could release */
} thread;

typedef struct analyser {
    trace of;
    pool **memory;
    word *buckets[BUCKETS];
    thread threads[MOST_THREADS];
    unsigned lock_count;
    analysis found;
} analyser;

static word *word_at(analyser *state, place address)
{
    address -= address % WORD;
    word **bucket = &state->buckets[(address / WORD ^ (uint64_t)realm_of(address) * 521) % BUCKETS];
    for (word *each = *bucket; each; each = each->next)
        if (each->address == address)
            return each;
    word *made = pool_array(state->memory, 1, sizeof *made);
    *made = (word){.next = *bucket, .address = address};
    return *bucket = made;
}

static word *lane_of(analyser *state, const event *made)
{
    return word_at(state, place_in(REALM_STATE, (uint64_t)WORD * (STATE_COUNT + made->lane)));
}

static uint8_t bytes_within(const event *made, place start)
{
    place end = made->address + made->size;
    unsigned from = made->address > start ? (unsigned)(made->address - start) : 0;
    unsigned to = end < start + WORD ? (unsigned)(end - start) : WORD;
    return (uint8_t)((1U << to) - (1U << from));
}

static void join(clocks *into, const clocks *other)
{
    for (size_t i = 0; i < MOST_THREADS; i++)
        if (other->of[i] > into->of[i])
            into->of[i] = other->of[i];
}

static void release(analyser *state, unsigned by, word *object)
{
    join(&object->released, &state->threads[by].now);
    state->threads[by].now.of[by]++;
}

static lockset locks_of(const thread *holder)
{
    lockset locks = {0};
    for (size_t i = 0; i < holder->held_count; i++) {
        locks.any |= holder->held[i].lock->lock_bit;
        locks.exclusive |= holder->held[i].shared ? 0 : holder->held[i].lock->lock_bit;
    }
    return locks;
}

static uint64_t excluding(lockset a, lockset b)
{
    return (a.exclusive & b.any) | (b.exclusive & a.any);
}

static void take_lock(analyser *state, const event *made)
{
    thread *by = &state->threads[made->thread];
    word *lock = word_at(state, made->address);
    if (!lock->lock_bit)
        lock->lock_bit = 1ULL << state->lock_count++ % 64;
    if (by->held_count < MOST_HELD) {
        by->held[by->held_count].lock = lock;
        by->held[by->held_count++].shared = made->kind == EVENT_LOCK_SHARED;
    }
}

static void drop_lock(analyser *state, const event *made)
{
    thread *by = &state->threads[made->thread];
    word *lock = word_at(state, made->address);
    release(state, made->thread, lock);
    for (size_t i = by->held_count; i-- > 0;) {
        if (by->held[i].lock == lock) {
            by->held[i] = by->held[--by->held_count];
            return;
        }
    }
}

/* Whether its instruction stores to many consecutive places, as a loop that fills a buffer does. */
static bool is_bulk(trace of, const event *store)
{
    enum { NEARBY = 32 * BULK };
    const event *start = store - of.events > NEARBY ? store - NEARBY : of.events;
    unsigned run = 0;
    place expected = 0;
    for (const event *each = start; each < of.events + of.count && each < store + NEARBY; each++) {
        if (each->pc != store->pc || each->kind != EVENT_WRITE || each->step != store->step)
            continue;
        run = each->address == expected ? run + 1 : 1;
        expected = each->address + each->size;
        if (run == BULK)
            return true;
    }
    return false;
}

static const event *latest_look(trace of, const event *store)
{
    for (const event *each = store; each-- > of.events;)
        if (each->thread == store->thread && is_access(each) && overlap(each, store))
            return each->step == store->step && each->kind == EVENT_READ ? each : NULL;
    return NULL;
}

/* Both stores followed their own loads of one value, so one is lost: even atomics would be wrong.
 * That does no harm where the word only ever gets one value, or is a cache of unrelated ones. */
static bool loses_update(trace of, const event *first, const event *second)
{
    if (!is_change(first) || !is_change(second))
        return false;
    const event *look = latest_look(of, second);
    if (!look || look > first || !latest_look(of, first))
        return false;
    if (second->value - look->value + SMALL_CHANGE > 2 * (uint64_t)SMALL_CHANGE)
        return first->value != second->value && !look->value && second->size == WORD &&
               first->value - second->value + UINT32_MAX < 2 * (uint64_t)UINT32_MAX;
    for (const event *each = of.events; each < of.events + of.count; each++)
        if (is_change(each) && each->address == second->address && each->value != second->value)
            return true;
    return false;
}

static bool is_small_step(const event *look, const event *store)
{
    return store->value != look->value &&
           store->value - look->value + SMALL_CHANGE <= 2 * (uint64_t)SMALL_CHANGE;
}

/* Two threads each count by a load and then a store. Only a lock can make that right, and one of
 * them uses a lock that the other lacks. */
static bool counts_unguarded(trace of, const event *store, const event *look)
{
    const event *earlier_look =
        is_change(store) && !is_change(look) ? latest_look(of, store) : NULL;
    for (const event *next = look + 1; earlier_look && next < of.events + of.count; next++)
        if (next->step == look->step && is_access(next) && overlap(next, look))
            return next->kind == EVENT_WRITE && is_small_step(look, next) &&
                   is_small_step(earlier_look, store);
    return false;
}

static unsigned page_class(place address)
{
    return (unsigned)(address / 4096 + realm_of(address)) % PAGE_CLASSES;
}

/* The recorder may have missed a release after the first access, or an acquire of one that it saw.
 */
static bool is_obscured(const analyser *state, const event *first, const event *second)
{
    const thread *earlier = &state->threads[first->thread];
    const thread *later = &state->threads[second->thread];
    for (unsigned i = 0; later->blind && later->blind->step == second->step && i < PAGE_CLASSES;
         i++)
        if (later->unseen_pages >> i & 1 && earlier->releases[i] && earlier->releases[i] > first)
            return true;
    return (earlier->blind_to_writes && earlier->blind_to_writes > first) ||
           (later->blind_to_writes && later->blind_to_writes->step == second->step);
}

static severity weigh(const analyser *state, const event *first, const event *second, bool locked)
{
    bool is_memory = realm_of(first->address) != REALM_STATE;
    if ((first->marks | second->marks) & MARK_VAGUE ||
        (is_memory && is_obscured(state, first, second)))
        return SEVERITY_SUSPECT;
    bool could_be_atomic = first->marks & second->marks & MARK_MOVE &&
                           first->address == second->address && first->size == second->size;
    if (!could_be_atomic || loses_update(state->of, first, second) ||
        (locked && counts_unguarded(state->of, first, second)) ||
        is_bulk(state->of, is_change(first) ? first : second))
        return SEVERITY_RACE;
    return SEVERITY_DOUBT;
}

static bool same_instruction(const event *a, const event *b)
{
    return a->pc == b->pc && a->site == b->site && a->kind == b->kind && a->lane == b->lane &&
           !((a->marks ^ b->marks) & MARK_SERIAL);
}

static void report(analyser *state, const event *first, const event *second, bool locked)
{
    analysis *found = &state->found;
    conflict latest = {first, second, weigh(state, first, second, locked)};
    size_t alike = 0;
    for (size_t i = 0; i < found->count; i++) {
        const conflict *known = &found->conflicts[i];
        alike += known->level == latest.level;
        if (known->level == latest.level && same_instruction(known->first, first) &&
            same_instruction(known->second, second) &&
            realm_of(known->first->address) == realm_of(first->address))
            return;
    }
    if (alike < MOST_CONFLICTS)
        POOL_APPEND(state->memory, found->conflicts, found->count, latest);
}

static bool reads(const event *made)
{
    return made->kind != EVENT_WRITE && made->kind != EVENT_FREE;
}

/* One load may cover several atomics, as std::shared_ptr's of its two counts does. */
static bool is_atomic(const word *within, const use *access)
{
    const event *made = access->made;
    if (made->kind == EVENT_READ)
        return made->size <= WORD && access->bytes & within->atomic_bytes;
    return made->kind == EVENT_ATOMIC ||
           (made->marks & MARK_MOVE && !(access->bytes & ~within->atomic_bytes));
}

static void acquire_locks(thread *by, uint64_t which)
{
    for (size_t i = 0; i < by->held_count; i++)
        if (by->held[i].lock->lock_bit & which)
            join(&by->now, &by->held[i].lock->released);
}

/* Gives whether the later access may have acquired what a store to this word released. */
static bool compare(analyser *state, word *within, const use *earlier, const use *later)
{
    const event *first = earlier->made;
    const event *second = later->made;
    thread *by = &state->threads[second->thread];
    if (first->thread == second->thread || !(earlier->bytes & later->bytes) ||
        (!is_change(first) && !is_change(second)))
        return false;
    within->contended = true;
    bool sees = is_change(first) && reads(second);
    uint64_t common = excluding(earlier->locks, later->locks);
    if (common && sees)
        acquire_locks(by, common);
    bool on_one_lane = first->lane != NO_LANE && first->lane == second->lane;
    if (on_one_lane && sees)
        join(&by->now, &lane_of(state, first)->released);
    if (common || on_one_lane || earlier->time <= by->now.of[first->thread] ||
        first->marks & second->marks & MARK_SERIAL)
        return false;
    if (!is_atomic(within, earlier) || !is_atomic(within, later))
        report(state, first, second,
               earlier->locks.any || later->locks.any ||
                   (first->marks | second->marks) & MARK_SERIAL);
    return sees && first->marks & MARK_MOVE && second->size <= WORD;
}

static void remember(analyser *state, word *within, use latest)
{
    use **link = &within->uses;
    for (; *link; link = &(*link)->next) {
        use *known = *link;
        if (known->made->thread == latest.made->thread && known->bytes == latest.bytes &&
            same_instruction(known->made, latest.made) && known->locks.any == latest.locks.any)
            break;
    }
    if (!*link)
        *link = pool_array(state->memory, 1, sizeof latest);
    latest.next = (*link)->next;
    **link = latest;
}

static void access_word(analyser *state, const event *made, word *within)
{
    thread *by = &state->threads[made->thread];
    use latest = {NULL, made, by->now.of[made->thread], locks_of(by),
                  bytes_within(made, within->address)};
    bool atomic = is_atomic(within, &latest);
    /* The runtime's own locks are no promise to a plugin, and would hide its races. */
    bool orders = !(made->marks & MARK_VAGUE) || made->thread >= VM_THREADS;
    if (orders && atomic && reads(made))
        join(&by->now, &within->released);
    bool acquires = false;
    for (const use *earlier = within->uses; earlier; earlier = earlier->next)
        acquires |= compare(state, within, earlier, &latest);
    if (orders && acquires)
        join(&by->now, &within->released);
    remember(state, within, latest);
    if (orders && is_change(made) && (atomic || made->marks & MARK_MOVE)) {
        release(state, made->thread, within);
        by->releases[page_class(made->address)] = made;
    }
}

static void access_all(analyser *state, const event *made)
{
    size_t widest = made->kind == EVENT_FREE ? WIDEST_FREE : WIDEST;
    place end = made->address + (made->size < widest ? made->size : widest);
    for (place at = made->address - made->address % WORD; at < end; at += WORD)
        access_word(state, made, word_at(state, at));
}

static void go_blind(analyser *state, const event *lapse)
{
    for (size_t i = 0; i < MOST_THREADS; i++) {
        thread *each = &state->threads[i];
        if (lapse->address && i != lapse->thread)
            continue;
        if (!each->blind || each->blind->step != lapse->step)
            each->unseen_pages = 0;
        each->unseen_pages |= lapse->address ? 1ULL << page_class(lapse->address) : UINT64_MAX;
        each->blind = lapse;
        each->blind_to_writes = lapse->value ? lapse : each->blind_to_writes;
        each->held_count = lapse->address || !lapse->value ? each->held_count : 0;
    }
}

static void apply(analyser *state, const event *made)
{
    thread *by = &state->threads[made->thread];
    if (is_access(made))
        access_all(state, made);
    else if (made->kind == EVENT_LOCK || made->kind == EVENT_LOCK_SHARED)
        take_lock(state, made);
    else if (made->kind == EVENT_UNLOCK)
        drop_lock(state, made);
    else if (made->kind == EVENT_ACQUIRE)
        join(&by->now, &word_at(state, made->address)->released);
    else if (made->kind == EVENT_RELEASE)
        release(state, made->thread, word_at(state, made->address));
    else if (made->kind == EVENT_BLIND)
        go_blind(state, made);
    if (made->lane != NO_LANE)
        release(state, made->thread, lane_of(state, made));
}

analysis analyse(trace of, pool **memory)
{
    analyser *state = pool_array(memory, 1, sizeof *state);
    state->of = of;
    state->memory = memory;
    for (size_t i = 0; i < MOST_THREADS; i++)
        state->threads[i].now.of[i] = 1;
    for (const event *each = of.events; each < of.events + of.count; each++) {
        word *flag = each->kind == EVENT_ATOMIC || each->kind == EVENT_FLAG
                         ? word_at(state, each->address)
                         : NULL;
        if (flag)
            flag->atomic_bytes |= bytes_within(each, flag->address);
    }
    for (size_t i = 0; i < of.count; i++)
        apply(state, &of.events[i]);
    state->found.contended = pool_array(memory, of.count, sizeof(bool));
    for (size_t i = 0; i < of.count; i++)
        state->found.contended[i] =
            is_access(&of.events[i]) && word_at(state, of.events[i].address)->contended;
    return state->found;
}

/* The first change to what `look` saw, by that step, in the range. */
static const event *change_to(const event *look, unsigned by, const event *from, const event *to)
{
    for (; from < to; from++)
        if (from->step == by && is_change(from) && overlap(from, look))
            return from;
    return NULL;
}

bool find_stale_decision(trace of, unsigned paused, conflict *found)
{
    const event *end = of.events + of.count;
    const event *intrusion = of.events;
    while (intrusion < end && intrusion->step != paused + 1)
        intrusion++;
    for (const event *look = of.events; look < intrusion; look++) {
        if (look->step != paused || look->kind != EVENT_READ ||
            (look->marks & MARK_VAGUE && realm_of(look->address) != REALM_FILE) ||
            change_to(look, paused, of.events, intrusion))
            continue;
        const event *theirs = change_to(look, paused + 1, intrusion, end);
        const event *own = theirs ? change_to(look, paused, theirs, end) : NULL;
        if (own && !(own->marks & MARK_COMPARES)) {
            *found = (conflict){look, own, SEVERITY_SUSPECT};
            return true;
        }
    }
    return false;
}
