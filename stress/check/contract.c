/* The rules for sessions and for re-entry. Each is tested by running two schedules that a sound
 * plugin cannot tell apart. */
#include "stress/check/inquiry.h"

#include <string.h>

enum { MOST_SIBLINGS = 8, CYCLES = 3 };

typedef enum variation {
    AS_USUAL,
    ALONE,          /* the second VM makes no calls */
    SAME_ARGUMENTS, /* the second VM makes the first VM's calls */
    MOVED,          /* the first VM calls the subject on the second VM's thread */
    NESTED          /* the second VM's call is made from inside the first VM's session */
} variation;

/* Procedures that may fill a session for the subject to read. The subject is the first. */
typedef struct family {
    const subject *members[MOST_SIBLINGS];
    size_t count;
} family;

typedef struct rendition {
    take run;
    size_t watched[MOST_SIBLINGS]; /* the steps in which the first VM calls the subject */
    size_t count;
} rendition;

static bool has_session(const subject *which)
{
    return which->result.declared == LW_DECLARED_SESSION && which->lead_count;
}

static family nearest_siblings(const subject *about)
{
    family found = {{about}, 1};
    size_t count = about->plugin->info.proc_count;
    size_t start = about->index > MOST_SIBLINGS / 2 ? about->index - MOST_SIBLINGS / 2 : 0;
    for (size_t i = 0; i < count && found.count < MOST_SIBLINGS; i++) {
        const subject *each = about - about->index + (start + i) % count;
        if (each != about && has_session(each))
            found.members[found.count++] = each;
    }
    return found;
}

static void vary_pair(step *pair, variation how)
{
    step second_vms = pair[0];
    if (how == MOVED) {
        pair[1].thread = 1;
    } else if (how == NESTED) {
        pair[0] = pair[1];
        pair[0].next = NEXT_IN_SESSION;
        pair[1] = second_vms;
    }
}

static rendition render(desk *at, const family *with, variation how)
{
    rendition made = {0};
    score *calls = score_create(&at->passing);
    size_t other = how != SAME_ARGUMENTS;
    const cue *own = at->about->leads[0].calls;
    score_load(calls, 1);
    for (size_t i = 0; i < with->count; i++) {
        const cue *theirs = with->members[i]->leads[0].calls;
        score_call(calls, 0, theirs[0]);
        score_prepare(calls, 0, own[0]);
        if (how != ALONE) {
            score_call(calls, 1, theirs[other]);
            score_call(calls, 1, own[other]);
        }
        size_t index = score_call(calls, 0, own[0]);
        if (index == NO_STEP)
            break;
        vary_pair(&calls->steps[index - 1], how);
        made.watched[made.count++] = index - (how == NESTED);
    }
    made.run = perform(at, calls);
    return made;
}

/* Which of the watched calls is the first to differ; else their count. */
static size_t first_difference(const rendition *a, const rendition *b)
{
    size_t i = 0;
    while (i < a->count && i < b->count && !differs(&a->run, a->watched[i], &b->run, b->watched[i]))
        i++;
    return i < b->count ? i : a->count;
}

/* The latest change by another step to something that step `victim` then used. */
static conflict find_carrier(const take *run, size_t victim, bool by_other_vm)
{
    const event *events = run->events.events;
    const step *steps = run->of->steps;
    for (const event *use = events + run->events.count; use-- > events;) {
        if (use->step != victim || !is_access(use) || use->marks & MARK_VAGUE)
            continue;
        for (const event *change = use; change-- > events;)
            if (is_change(change) && overlap(change, use) &&
                (by_other_vm ? steps[change->step].vm != steps[victim].vm
                             : change->step == victim + 1))
                return (conflict){use, change, SEVERITY_SUSPECT};
    }
    return (conflict){0};
}

/* Where no watched memory carried a nested call's damage, thread-local storage is what is left. */
static const char *unwatched_carrier(desk *at)
{
    symbols *plugin = symbols_open(at->about->plugin->info.path, &at->lasting);
    const char *name = symbols_only_thread_local(plugin);
    symbols_close(plugin);
    return name;
}

static void add_breach(desk *at, check_finding found, const take *wrong, size_t victim,
                       const char *expected)
{
    if (wrong->snags & (SNAG_PROBLEM | SNAG_UNFOLLOWED) || !is_repeatable(at, wrong))
        return;
    conflict carrier = find_carrier(wrong, victim, found.kind != KIND_REENTRY);
    if (wrong->ending == TRIAL_DEADLOCKED)
        carrier = find_waits(wrong, victim);
    if (carrier.first) {
        found.object = object_name(at, wrong->events, carrier.first);
        found.locations[found.location_count++] = location_of(at, carrier.first);
        found.locations[found.location_count++] = location_of(at, carrier.second);
    } else if (found.kind == KIND_REENTRY || found.kind == KIND_COOKIE) {
        found.object = unwatched_carrier(at);
    }
    check_finding *added = add_finding(at, found);
    size_t shown = wrong->ending == TRIAL_COMPLETE || wrong->last == NO_STEP ? victim : wrong->last;
    if (added && !added->witness)
        added->witness = draw_witness(at, wrong, shown, expected, found.kind);
}

static void expect_same(desk *at, const rendition *wrong, const rendition *right,
                        check_finding breach)
{
    size_t i = first_difference(wrong, right);
    if (i < wrong->count && right->run.ending == TRIAL_COMPLETE && is_repeatable(at, &right->run))
        add_breach(at, breach, &wrong->run, wrong->watched[i],
                   right->run.outcomes[right->watched[i]].text);
}

/* A count of all VMs' calls may be meant. Their arguments have no business in this VM's results,
 * and nor have their calls of this very procedure, unless it draws on an atomic counter. */
static void examine_isolation(desk *at, const family *with, const rendition *usual)
{
    check_finding leak = {KIND_SESSION_LEAK, true,
                          .summary = "what it gives depends on another VM's calls"};
    rendition alone = render(at, with, ALONE);
    size_t i = first_difference(usual, &alone);
    if (i == usual->count)
        return;
    rendition alike = render(at, with, SAME_ARGUMENTS);
    if (first_difference(usual, &alike) == usual->count) {
        conflict carrier = find_carrier(&usual->run, usual->watched[i], true);
        if (i > 0)
            return;
        leak.certain = carrier.first && carrier.second->kind != EVENT_ATOMIC;
    }
    expect_same(at, usual, &alone, leak);
}

static bool is_freed(trace in, const event *block)
{
    for (const event *each = block; each < in.events + in.count; each++)
        if (each->kind == EVENT_FREE && each->address == block->address)
            return true;
    return false;
}

/* A factory's block, or one whose address was stored only in blocks that have been freed. */
static bool is_left_behind(const take *run, const event *block)
{
    trace all = run->events;
    if (block->kind != EVENT_BLOCK || is_freed(all, block))
        return false;
    bool orphaned = run->of->steps[block->step].action == ACTION_LOAD;
    for (const event *store = all.events; !orphaned && store < all.events + all.count; store++) {
        const event *holder = store->kind == EVENT_WRITE && store->value == block->address
                                  ? block_holding(all, store->address)
                                  : NULL;
        orphaned =
            holder && is_freed(all, holder) && run->of->steps[holder->step].action == ACTION_LOAD;
    }
    return orphaned;
}

/* What is made once and kept is a cache. What every session leaves is a leak. Each private copy
 * would make the cache anew, so this does without them. */
static void examine_destruction(desk *at)
{
    score *cycles = score_create(&at->passing);
    size_t starts[CYCLES];
    for (size_t i = 0; i < CYCLES; i++) {
        starts[i] = cycles->count;
        score_load(cycles, 1);
        score_call(cycles, 1, at->about->leads[0].calls[0]);
        score_destroy(cycles, 1);
    }
    at->runner.policy = at->all->policy_without_copies;
    take run = perform(at, cycles);
    at->runner.policy = at->all->runner_policy;
    const event *end = run.events.events + (run.ending == TRIAL_COMPLETE ? run.events.count : 0);
    for (const event *last = run.events.events; last < end; last++) {
        if (last->step < starts[2] || !is_left_behind(&run, last))
            continue;
        for (const event *each = run.events.events; each->step < starts[2]; each++) {
            if (each->step < starts[1] || each->site != last->site || !is_left_behind(&run, each))
                continue;
            check_location where = location_of(at, last);
            add_finding(
                at, (check_finding){KIND_MEMORY_LEFT, true,
                                    .object = where.function ? where.function : where.text,
                                    .summary = pool_format(
                                        &at->lasting,
                                        "each session leaves %u bytes behind when it is destroyed",
                                        last->size),
                                    .locations = {where}, .location_count = 1});
            break;
        }
    }
}

void examine_session(desk *at)
{
    if (!has_session(at->about))
        return;
    examine_destruction(at);
    family with = nearest_siblings(at->about);
    rendition usual = render(at, &with, AS_USUAL);
    if (usual.run.ending != TRIAL_COMPLETE || usual.run.snags & SNAG_CHANCE) {
        with.count = 1;
        usual = render(at, &with, AS_USUAL);
    }
    if (usual.run.ending != TRIAL_COMPLETE)
        return;
    add_kept_handles(at, &usual.run);
    examine_isolation(at, &with, &usual);
    rendition moved = render(at, &with, MOVED);
    expect_same(
        at, &moved, &usual,
        (check_finding){KIND_THREAD_AFFINITY, true,
                        .summary = "what it gives changes when its VM moves to another thread"});
    if (first_difference(&moved, &usual) < moved.count)
        return; /* nesting would move the other VM, and show only that again */
    rendition nested = render(at, &with, NESTED);
    expect_same(at, &nested, &usual,
                (check_finding){KIND_COOKIE, true,
                                .summary = "after a nested call into another VM, its own session "
                                           "is no longer the current one"});
}

static take call_twice(desk *at, cue first, cue second, overlay how)
{
    score *calls = score_create(&at->passing);
    score_prepare(calls, 0, second);
    size_t index = score_call(calls, 0, first);
    if (index != NO_STEP && score_call(calls, 0, second) != NO_STEP)
        calls->steps[index].next = (uint8_t)how;
    return perform(at, calls);
}

/* A count of calls or of depth may be meant to change, so a change is certainly wrong only if it
 * depends on the inner call's arguments.
 */
static void nest(desk *at, cue outer, cue inner, cue stand_in)
{
    take nested = call_twice(at, outer, inner, NEXT_IN_CALLBACK);
    take before = call_twice(at, outer, inner, NEXT_AFTER);
    size_t index = before.of->count - 2;
    if (before.ending != TRIAL_COMPLETE || nested.of->steps[index].next == NEXT_AFTER ||
        !differs(&nested, index, &before, index))
        return;
    bool certain = true;
    if (nested.ending == TRIAL_COMPLETE) {
        take after = call_twice(at, inner, outer, NEXT_AFTER);
        take varied = call_twice(at, outer, stand_in, NEXT_IN_CALLBACK);
        if (differs(&before, index, &after, after.of->count - 1) || !is_repeatable(at, &before))
            return;
        certain = differs(&nested, index, &varied, varied.of->count - 2);
    }
    const char *summary =
        nested.ending == TRIAL_DEADLOCKED
            ? "it calls back while it holds a lock that a nested call needs"
            : "a call made from its callback overwrites state that it still needs";
    add_breach(at, (check_finding){KIND_REENTRY, certain, .summary = summary}, &nested, index,
               before.outcomes[index].text);
}

void examine_reentry(desk *at)
{
    const cue *calls = at->about->callback.calls;
    if (!calls->calls)
        return;
    nest(at, calls[0], calls[1], calls[0]);
    nest(at, calls[1], calls[2], calls[1]);
    pairing partners[MOST_PARTNERS];
    for (size_t i = choose_partners(at->all, at->about, false, partners); i-- > 0;) {
        const cue *theirs = partners[i].other->leads[0].calls;
        nest(at, calls[0], theirs[0], theirs[1]);
    }
}
