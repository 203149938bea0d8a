/* Two VMs take turns at a procedure's calls, and at its partners'. */
#include "stress/check/inquiry.h"
#include "stress/count.h"

enum { MORE_CALLS = 10 };

static analysis inspect(desk *at, const take *run)
{
    analysis seen = analyse_take(at, run);
    add_conflicts(at, run, &seen);
    at->about->snags |= run->snags & SNAG_UNFOLLOWED;
    if (run->snags & SNAG_PROBLEM && run->last != NO_STEP && !score_line(run->of, run->last))
        at->about->obstacle =
            pool_format(&at->lasting, "a second VM could not load it: %s", at->runner.why.text);
    return seen;
}

/* Atomically or not, a destroy hook must not change a pointer that another VM's results rest on. */
static void blame_destruction(desk *at, const take *run, const analysis *seen, size_t hook)
{
    for (size_t i = 0; i < seen->count; i++) {
        conflict each = seen->conflicts[i];
        if (each.level == SEVERITY_DOUBT && each.second->step == hook &&
            each.second->kind == EVENT_WRITE && each.second->value != each.first->value &&
            each.first->value > UINT32_MAX)
            add_conflict(at, run, each, true);
    }
}

/* Both VMs take every path, with the second VM coming and going while the first is at work. */
static void play_duet(desk *at)
{
    const subject *about = at->about;

    cue first = about->leads[0].calls[0];
    score *duet = score_create(&at->passing);
    size_t before = score_call(duet, 0, first);
    score_load(duet, 1);
    for (size_t i = 0; i < about->novel_count + (about->synchronises ? MORE_CALLS : 0); i++) {
        cue next = {&about->calls, i < about->novel_count ? about->novel_lines[i]
                                                          : about->lines[i % about->line_count]};
        score_call(duet, 1, next);
        score_call(duet, 0, next);
    }
    score_destroy(duet, 1);
    size_t after = score_call(duet, 0, first);
    score_destroy(duet, 0);
    take run = rig_run(&at->runner, duet, true, &at->passing);
    analysis seen = inspect(at, &run);
    if (before != NO_STEP && after != NO_STEP && run.outcomes[after].begun &&
        differs(&run, before, &run, after))
        blame_destruction(at, &run, &seen, after - 1);
}

static bool has_witness(const subject *about)
{
    for (size_t i = 0; i < about->result.finding_count; i++)
        if (about->result.findings[i].witness && !about->result.findings[i].accepted)
            return true;
    return false;
}

typedef struct beat {
    cue call;
    cue stand_in; /* for the next call; switches are forced in this one only if there is such */
} beat;

/* The VMs make the calls by turns. */
static void play_encounter(desk *at, const beat *beats, size_t count)
{
    score *turns = score_create(&at->passing);
    score_load(turns, 1);
    for (size_t i = 0; i < count; i++)
        if (!score_prepare(turns, i % 2, beats[i].call))
            return;
    size_t start = turns->count;
    for (size_t i = 0; i < count; i++)
        if (score_call(turns, i % 2, beats[i].call) == NO_STEP)
            return;
    take serial = perform(at, turns);
    analysis seen = inspect(at, &serial);
    add_kept_handles(at, &serial);
    for (size_t i = 0; i < count && serial.ending == TRIAL_COMPLETE; i++)
        if (beats[i].stand_in.calls && !has_witness(at->about) &&
            !steps_share_lane(at, turns, start + i, start + i + 1))
            search_for_witness(at, &serial, &seen, start + i, beats[i].stand_in, NEXT_AT_POINT);
}

/* Different calls from cold, then one call in both VMs, then the first two again when warm. */
static void play_lead(desk *at, const cue *c)
{
    const beat beats[] = {{c[0], c[0]}, {.call = c[1]}, {c[2], c[0]},  {.call = c[2]},
                          {c[0], c[0]}, {.call = c[1]}, {.call = c[2]}};
    play_encounter(at, beats, COUNT(beats));
}

static cue another_call(const subject *of, size_t line)
{
    return (cue){&of->calls, of->lines[of->line_count > 1 && of->lines[0] == line]};
}

/* Each against the other, and the subject against itself in the state that the other leaves. */
static void play_pair(desk *at, pairing with)
{
    cue own = {&at->about->calls, with.own_line};
    cue other = {&with.other->calls, with.other_line};
    cue own_too = another_call(at->about, own.line);
    cue other_too = another_call(with.other, other.line);
    const beat beats[] = {{own, other_too}, {other, own_too},    {own, own},    {.call = own_too},
                          {own, other},     {.call = other_too}, {.call = own}, {.call = own}};
    play_encounter(at, beats, COUNT(beats));
    at->about->result.partners++;
}

/* Here every call out of the plugin is a point too, for the sake of what is thread-local. */
static void play_interrupted(desk *at, const cue *calls)
{
    score *pair = score_create(&at->passing);
    score_load(pair, 1);
    score_prepare(pair, 1, calls[1]);
    size_t index = score_call(pair, 0, calls[0]);
    if (index == NO_STEP || score_call(pair, 1, calls[1]) == NO_STEP)
        return;
    pair->steps[index].next = NEXT_INTERRUPTS;
    take serial = perform(at, pair);
    analysis seen = analyse(serial.events, &at->passing);
    if (serial.ending == TRIAL_COMPLETE)
        search_for_witness(at, &serial, &seen, index, calls[0], NEXT_INTERRUPTS);
}

/* Sees what a long loop over a static has hidden. Where nothing was found to order the VMs before
 * the loop, nothing is taken to have done so unseen, later. */
static void play_keenly(desk *at)
{
    score *pair = score_create(&at->passing);
    score_load(pair, 1);
    for (unsigned vm = 0; vm < VMS; vm++)
        score_call(pair, vm, at->about->leads[0].calls[vm]);
    for (size_t i = 0; i < pair->count; i++)
        pair->steps[i].keen = pair->steps[i].action == ACTION_CALL; /* set-up calls too */
    take run = perform(at, pair);
    analysis seen = inspect(at, &run);
    if (run.snags & SNAG_OUTRUN && !at->about->obstacle)
        at->about->obstacle = "its calls go on for longer than the recorder can follow; give a "
                              "shorter one with --call, or build it with -fsanitize=thread";
    for (size_t i = 0; i < seen.count && is_refuted(at->about); i++) {
        conflict each = seen.conflicts[i];
        if (each.level == SEVERITY_SUSPECT && is_change(each.first) && is_change(each.second) &&
            !((each.first->marks | each.second->marks) & MARK_VAGUE))
            add_conflict(at, &run, each, true);
    }
}

void examine_races(desk *at)
{
    subject *about = at->about;
    play_duet(at);
    for (size_t i = 0; about->synchronises && i < about->lead_count && !has_witness(about); i++)
        play_lead(at, about->leads[i].calls);
    for (size_t i = 0; at->all->plan->signals && i < about->lead_count; i++)
        play_interrupted(at, about->leads[i].calls);
    if (about->outran_watch && !has_witness(about) && !share_lane(about, about))
        play_keenly(at);
    pairing partners[MOST_PARTNERS];
    size_t count = choose_partners(at->all, about, true, partners);
    for (size_t i = 0; i < count; i++)
        play_pair(at, partners[i]);
}
