/* Forces one switch in a call, and compares the outcomes with those of both serial orders.
 *
 * Safe code can match neither order: two tickets from an atomic counter, for one. So without a race
 * to blame, an odd outcome is wrong only if the process dies of it, if it shows the other VM's
 * arguments, or if a decision was acted on after the other VM had made it stale. */
#include "stress/check/inquiry.h"

#include <string.h>

/* Switches are bounded for each call, for each procedure, and by the events that they replay. */
enum { MOST_POINTS = 24, MOST_SCHEDULES = 160, SCHEDULES_IF_REFUTED = 20, EVENT_BUDGET = 16000 };

typedef struct search {
    desk *at;
    const take *serial;
    take swapped; /* the other serial order, once it is needed */
    size_t paused;
    cue stand_in;
    overlay how;
    bool thorough; /* switch inside locks too */
} search;

bool differs(const take *a, size_t in_a, const take *b, size_t in_b)
{
    return a->outcomes[in_a].finished != b->outcomes[in_b].finished ||
           a->outcomes[in_a].digest != b->outcomes[in_b].digest;
}

bool is_repeatable(desk *at, const take *first)
{
    if (first->snags & SNAG_CHANCE && first->ending == TRIAL_COMPLETE)
        return false;
    take second = perform(at, first->of);
    for (size_t i = 0; i < first->of->count && first->ending == TRIAL_COMPLETE; i++)
        if (differs(first, i, &second, i))
            return false;
    return first->ending == second.ending;
}

/* Two VMs that are told to use one file have only their callers to blame. */
static bool names_given_file(const search *in, const event *use)
{
    const char *name = file_name(in->at, use->address);
    const script_line *lines[] = {score_line(in->serial->of, in->paused),
                                  score_line(in->serial->of, in->paused + 1)};
    for (size_t i = 1; i < lines[0]->call.count; i++) {
        const char *argument = lines[0]->call.items[i];
        bool common = false;
        for (size_t j = 1; j < lines[1]->call.count; j++)
            common |= strcmp(argument, lines[1]->call.items[j]) == 0;
        if (common && (lines[0] == lines[1] || strstr(name, argument) || strstr(argument, name)))
            return true;
    }
    return false;
}

typedef struct choice {
    const event *events[MOST_POINTS];
    uint32_t points[MOST_POINTS];
    size_t count;
} choice;

/* Keeps the first two times and the last time that each instruction comes. */
static void choose(choice *chosen, const event *made, uint32_t point)
{
    size_t times = 0;
    size_t at = chosen->count;
    for (size_t i = 0; i < chosen->count; i++)
        if (chosen->events[i]->site == made->site && ++times == 3)
            at = i;
    if (at == MOST_POINTS)
        return;
    chosen->events[at] = made;
    chosen->points[at] = point;
    chosen->count += at == chosen->count;
}

static bool is_in_conflict(const analysis *seen, const event *made)
{
    for (size_t i = 0; i < seen->count; i++)
        if (overlap(seen->conflicts[i].first, made))
            return true;
    return false;
}

/* Before each lock and each use of contended state, and after each change to it. What a lock guards
 * needs only one switch, for a rival that will not wait. The first point is just the other order.
 */
static choice choose_points(const search *in, const analysis *seen)
{
    trace all = in->serial->events;
    choice chosen = {0};
    uint32_t point = 0;
    int locks = 0;
    bool is_due = false;
    for (const event *each = all.events; each < all.events + all.count; each++) {
        if (each->step != in->paused || each->thread >= VM_THREADS)
            continue;
        locks += (each->kind == EVENT_LOCK) - (each->kind == EVENT_UNLOCK && locks);
        is_due |= each->kind == EVENT_LOCK;
        if (!(each->marks & MARK_POINT))
            continue;
        bool contended = seen->contended[each - all.events] &&
                         !(each->marks & MARK_VAGUE && role_at(in->at, each->pc) == MODULE_RUNTIME);
        if (contended && realm_of(each->address) == REALM_FILE && names_given_file(in, each))
            return (choice){0};
        contended = contended && (!locks || in->thorough || is_in_conflict(seen, each));
        if (++point > 1 && (contended || is_due || each->kind == EVENT_POINT))
            choose(&chosen, each, point);
        is_due = contended && is_change(each);
    }
    return chosen;
}

static size_t swapped_index(const search *in, size_t index)
{
    if (index == in->paused || index == in->paused + 1)
        return 2 * in->paused + 1 - index;
    return index;
}

static const take *other_order(search *in)
{
    if (!in->swapped.of) {
        score *reversed = score_copy(in->at, in->serial->of);
        reversed->steps[in->paused] = in->serial->of->steps[in->paused + 1];
        reversed->steps[in->paused + 1] = in->serial->of->steps[in->paused];
        in->swapped = perform(in->at, reversed);
    }
    return &in->swapped;
}

/* The step that shows best that the outcomes match neither order; NO_STEP if they match one. */
static size_t find_victim(search *in, const take *run)
{
    size_t unlike_serial = NO_STEP;
    for (size_t i = run->of->count; i-- > in->paused;)
        if (differs(run, i, in->serial, i))
            unlike_serial = i;
    if (unlike_serial == NO_STEP || run->ending == TRIAL_HUNG ||
        other_order(in)->ending != TRIAL_COMPLETE)
        return NO_STEP;
    if (run->ending != TRIAL_COMPLETE)
        return run->last;
    bool like_swapped = true;
    for (size_t i = in->paused; i < run->of->count; i++) {
        bool unlike = differs(run, i, &in->swapped, swapped_index(in, i));
        if (unlike && differs(run, i, in->serial, i))
            return i;
        like_swapped &= !unlike;
    }
    return like_swapped ? NO_STEP : unlike_serial;
}

/* The analyser gives a conflict where it first saw it, which may be in earlier steps. */
static bool is_between_the_two(const search *in, trace all, const conflict *found)
{
    unsigned users = 0;
    for (const event *each = all.events; each < all.events + all.count; each++)
        if (each->step - in->paused < 2 && is_access(each) && overlap(each, found->first))
            users |= 1U << (each->step - in->paused);
    return users == 3;
}

static bool is_runtimes_own(const desk *at, const conflict *found)
{
    return found->level == SEVERITY_SUSPECT && role_at(at, found->first->pc) == MODULE_RUNTIME &&
           role_at(at, found->second->pc) == MODULE_RUNTIME;
}

static int merit(const desk *at, const conflict *found)
{
    place address = found->first->address;
    bool incidental = realm_of(address) == REALM_DESCRIPTOR || is_runtimes_own(at, found);
    return 8 * (int)found->level + 4 * !incidental + 2 * (realm_of(address) == REALM_DESCRIPTOR) +
           (realm_of(address) != REALM_HEAP);
}

/* The gravest conflict between the two calls; `first` is NULL if there is none. */
static conflict find_culprit(const search *in, const take *run, const analysis *seen)
{
    conflict worst = {0};
    for (size_t i = 0; i < seen->count; i++) {
        conflict each = seen->conflicts[i];
        if (is_between_the_two(in, run->events, &each) && refine(in->at, run, &each) &&
            (!worst.first || merit(in->at, &each) > merit(in->at, &worst)))
            worst = each;
    }
    return worst;
}

/* What the paused call used after the other had changed it, however well each step was guarded. */
static conflict find_interference(const search *in, const take *run)
{
    const event *end = run->events.events + run->events.count;
    for (int by_paused = 1; by_paused >= 0; by_paused--) {
        size_t user = in->paused + !by_paused;
        for (const event *use = run->events.events; use < end; use++)
            for (const event *change = use;
                 use->step == user && is_access(use) && change-- > run->events.events;)
                if (change->step == swapped_index(in, user) && is_change(change) &&
                    overlap(change, use) && !(change->marks & MARK_VAGUE))
                    return (conflict){use, change, SEVERITY_SUSPECT};
    }
    return (conflict){0};
}

static bool shows_others_arguments(const search *in, const take *run, size_t victim)
{
    score *varied = score_copy(in->at, run->of);
    size_t count = varied->count;
    size_t added = score_call(varied, run->of->steps[in->paused + 1].vm, in->stand_in);
    if (victim != in->paused || added != count)
        return false;
    varied->steps[in->paused + 1].line = varied->steps[added].line;
    varied->count = count;
    take again = perform(in->at, varied);
    return again.ending == TRIAL_COMPLETE && differs(run, victim, &again, victim);
}

static check_finding *add_unraced(const search *in, const take *run, conflict about,
                                  check_finding found)
{
    desk *at = in->at;
    size_t other = is_subjects(at, run->of, in->paused) ? in->paused + 1 : in->paused;
    if (!is_subjects(at, run->of, other))
        found.partner = pool_format(&at->lasting, "%s", score_line(run->of, other)->call.items[0]);
    if (passes_blame(at, found.partner))
        return NULL;
    found.object = about.first ? object_name(at, run->events, about.first) : at->about->name;
    if (about.first) {
        found.locations[found.location_count++] = location_of(at, about.first);
        found.locations[found.location_count++] = location_of(at, about.second);
    }
    found.summary = pool_format(&at->lasting, "%s %s", found.summary, found.object);
    return add_finding(at, found);
}

conflict find_waits(const take *run, size_t paused)
{
    const event *waits[2] = {NULL};
    for (const event *each = run->events.events; each < run->events.events + run->events.count;
         each++)
        if (each->kind == EVENT_POINT && each->address && each->step - paused < 2)
            waits[each->step - paused] = each;
    return waits[0] && waits[1] ? (conflict){waits[1], waits[0], SEVERITY_SUSPECT} : (conflict){0};
}

static check_finding *accuse(search *in, const take *run, const analysis *seen, size_t victim)
{
    bool fatal = run->ending != TRIAL_COMPLETE;
    bool steady = fatal || !differs(in->serial, victim, &in->swapped, swapped_index(in, victim));
    bool waits = run->ending == TRIAL_DEADLOCKED;
    conflict stale;
    bool is_stale = find_stale_decision(run->events, (unsigned)in->paused, &stale);
    conflict about = waits ? find_waits(run, in->paused) : find_interference(in, run);
    if (in->how == NEXT_INTERRUPTS && !steady && !is_stale)
        return NULL;
    if (in->how == NEXT_INTERRUPTS)
        return add_unraced(
            in, run, about,
            (check_finding){
                KIND_SIGNAL, true,
                .summary =
                    "a call that interrupts it, as from a signal handler, clashes with it over"});
    if (waits)
        return add_unraced(
            in, run, about,
            (check_finding){KIND_DEADLOCK, true,
                            .summary =
                                "each of two calls holds what the other waits for, such as"});
    conflict culprit = find_culprit(in, run, seen);
    if (culprit.first && !(about.first && is_runtimes_own(in->at, &culprit)) &&
        (culprit.level == SEVERITY_RACE || steady || is_stale))
        return add_conflict(in->at, run, culprit, true);
    if (is_stale)
        return add_unraced(
            in, run, stale,
            (check_finding){KIND_ATOMICITY, true,
                            .summary = "another VM can get between the check and the change of"});
    if (!steady)
        return NULL;
    bool certain = fatal || (about.first && realm_of(about.first->address) == REALM_STATE) ||
                   shows_others_arguments(in, run, victim);
    return add_unraced(
        in, run, about,
        (check_finding){KIND_ATOMICITY, certain,
                        .summary = "the result changes if another VM gets between two uses of"});
}

static bool try_point(search *in, uint32_t point)
{
    desk *at = in->at;
    score *switched = score_copy(at, in->serial->of);
    switched->steps[in->paused].next = (uint8_t)in->how;
    switched->steps[in->paused].point = point;
    take run = perform(at, switched);
    at->about->result.schedules++;
    analysis seen = {0};
    if (in->how == NEXT_AT_POINT)
        seen = analyse_take(at, &run);
    add_conflicts(at, &run, &seen);
    size_t victim = find_victim(in, &run);
    if (victim == NO_STEP || run.snags & (SNAG_PROBLEM | SNAG_UNFOLLOWED) ||
        (run.ending == TRIAL_COMPLETE && !is_repeatable(at, in->serial)) ||
        !is_repeatable(at, &run))
        return false;
    check_finding *found = accuse(in, &run, &seen, victim);
    if (found && !found->witness)
        found->witness =
            draw_witness(at, &run, victim, in->serial->outcomes[victim].text, found->kind);
    return found && found->certain;
}

static bool try_points(search *in, const analysis *seen)
{
    subject *about = in->at->about;
    choice chosen = choose_points(in, seen);
    for (size_t i = 0; i < chosen.count; i++) {
        bool is_settled = is_refuted(about) && in->how != NEXT_INTERRUPTS;
        if (about->result.schedules >= (is_settled ? SCHEDULES_IF_REFUTED : MOST_SCHEDULES) ||
            about->replayed > (i || is_settled ? EVENT_BUDGET : 2 * EVENT_BUDGET))
            return false;
        about->replayed += in->serial->events.count;
        if (try_point(in, chosen.points[i]))
            return true;
    }
    return false;
}

/* A finding that only a switch brought out means that the locks do not guard all they seemed to. */
bool search_for_witness(desk *at, const take *serial, const analysis *seen, size_t paused,
                        cue stand_in, overlay how)
{
    search in = {at,
                 serial,
                 .paused = paused,
                 .stand_in = stand_in,
                 .how = how,
                 .thorough = how == NEXT_INTERRUPTS};
    size_t known = at->about->result.finding_count;
    if (try_points(&in, seen))
        return true;
    bool again = !in.thorough && at->about->result.finding_count > known;
    in.thorough = true;
    return again && try_points(&in, seen);
}
