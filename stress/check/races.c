/* Two VMs take turns at a procedure's calls, and at its partners'. */
#include "stress/check/inquiry.h"

enum { MORE_CALLS = 10 };

static analysis inspect(desk *at, const take *run)
{
    analysis seen = analyse(run->events, &at->passing);
    add_conflicts(at, run, &seen);
    at->about->snags |= run->snags & SNAG_UNFOLLOWED;
    return seen;
}

/* Both VMs take every path, with the second VM coming and going while the first is at work. */
static void play_duet(desk *at)
{
    const subject *about = at->about;

    cue first = about->leads[0].calls[0];
    score *duet = score_create(&at->passing);
    score_call(duet, 0, first);
    score_load(duet, 1);
    for (size_t i = 0; i < about->novel_count + (about->synchronises ? MORE_CALLS : 0); i++) {
        cue next = {&about->calls, i < about->novel_count ? about->novel_lines[i]
                                                          : about->lines[i % about->line_count]};
        score_call(duet, 1, next);
        score_call(duet, 0, next);
    }
    score_destroy(duet, 1);
    score_call(duet, 0, first);
    score_destroy(duet, 0);
    take run = rig_run(&at->runner, duet, true, &at->passing);
    inspect(at, &run);
}

static bool has_witness(const subject *about)
{
    for (size_t i = 0; i < about->result.finding_count; i++)
        if (about->result.findings[i].witness && !about->result.findings[i].accepted)
            return true;
    return false;
}

/* The VMs make the calls by turns. Each bit of `pauses` picks a call to force switches in. */
static void play_encounter(desk *at, const cue *calls, size_t count, unsigned pauses,
                           const cue *stand_ins)
{
    score *turns = score_create(&at->passing);
    score_load(turns, 1);
    for (size_t i = 0; i < count; i++)
        if (!score_prepare(turns, i % 2, calls[i]))
            return;
    size_t start = turns->count;
    for (size_t i = 0; i < count; i++)
        if (score_call(turns, i % 2, calls[i]) == NO_STEP)
            return;
    take serial = perform(at, turns);
    analysis seen = inspect(at, &serial);
    add_kept_handles(at, &serial);
    for (size_t i = 0; i < count && serial.ending == TRIAL_COMPLETE; i++) {
        if (pauses >> i & 1 && !has_witness(at->about))
            search_for_witness(at, &serial, &seen, start + i, stand_ins[i % 2], NEXT_AT_POINT);
        if (i == 0 && at->all->plan->signals)
            search_for_witness(at, &serial, &seen, start, stand_ins[0], NEXT_INTERRUPTS);
    }
}

/* Different calls from cold, then one call in both VMs, then the first two again when warm. */
static void play_lead(desk *at, const lead *of)
{
    const cue *c = of->calls;
    cue calls[] = {c[0], c[1], c[2], c[2], c[0], c[1], c[2]};
    play_encounter(at, calls, sizeof calls / sizeof *calls, 1 | 4 | 16, c);
}

static cue another_call(const subject *of, size_t line)
{
    return (cue){&of->calls, of->lines[of->line_count > 1 && of->lines[0] == line]};
}

static void play_pair(desk *at, pairing with)
{
    cue own = {&at->about->calls, with.own_line};
    cue other = {&with.other->calls, with.other_line};
    cue stand_ins[] = {another_call(with.other, other.line), another_call(at->about, own.line)};
    cue calls[] = {own, other, own, stand_ins[0], own};
    play_encounter(at, calls, sizeof calls / sizeof *calls, 1 | 2 | 4, stand_ins);
    at->about->result.partners++;
}

/* Sees what a long loop over a static has hidden. Where nothing was found to order the VMs before
 * the loop, nothing is taken to have done so unseen, later. */
static void play_keenly(desk *at)
{
    score *pair = score_create(&at->passing);
    score_load(pair, 1);
    for (unsigned vm = 0; vm < VMS; vm++) {
        size_t index = score_call(pair, vm, at->about->leads[0].calls[vm]);
        if (index != NO_STEP)
            pair->steps[index].keen = true;
    }
    take run = perform(at, pair);
    analysis seen = inspect(at, &run);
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
        play_lead(at, &about->leads[i]);
    if (about->outran_watch && !has_witness(about))
        play_keenly(at);
    pairing partners[MOST_PARTNERS];
    size_t count = choose_partners(at->all, about, partners);
    for (size_t i = 0; i < count; i++)
        play_pair(at, partners[i]);
}
