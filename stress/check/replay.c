/* A witness as one word: KIND.VICTIM.DIGEST-SCORE. The digest is of the victim's wrong outcome. */
#include "stress/check/inquiry.h"

#include <inttypes.h>
#include <stdio.h>

const char *replay_write(const replay *from, pool **memory)
{
    return pool_format(memory, "%x.%zx.%" PRIx64 "-%s", from->kind, from->victim, from->digest,
                       score_encode(from->calls, memory));
}

bool replay_read(replay *to, const char *text, pool **memory, problem *why)
{
    *to = (replay){.calls = pool_array(memory, 1, sizeof(score))};
    int length = 0;
    // NOLINTNEXTLINE(cert-err34-c): the numbers are checked below
    sscanf(text, "%2x.%3zx.%16" SCNx64 "-%n", &to->kind, &to->victim, &to->digest, &length);
    if (length && score_decode(to->calls, &to->lines, text + length, why) &&
        to->kind < CHECK_KIND_COUNT && to->victim < to->calls->count &&
        score_line(to->calls, to->victim))
        return true;
    return problem_set(why, PROBLEM_USAGE,
                       "that is not a witness; copy the whole word from a report");
}

bool replay_judge(desk *at, const replay *wanted, const take *run)
{
    size_t victim = wanted->victim;
    if (!run->outcomes[victim].begun || run->outcomes[victim].digest != wanted->digest)
        return false;
    score *undisturbed = score_copy(at, wanted->calls);
    size_t count = 0;
    size_t moved_to = 0;
    for (size_t i = 0; i < wanted->calls->count; i++) {
        step each = wanted->calls->steps[i];
        each.next = NEXT_AFTER;
        each.thread = each.vm;
        moved_to = i == victim ? count : moved_to;
        if (wanted->kind != KIND_SESSION_LEAK || each.action != ACTION_CALL || each.vm == 0)
            undisturbed->steps[count++] = each;
    }
    undisturbed->count = count;
    take right = perform(at, undisturbed);
    if (!differs(run, victim, &right, moved_to))
        return false;
    add_finding(
        at, (check_finding){wanted->kind, true, .object = at->about->name,
                            .summary = "the witness came out as before",
                            .witness = draw_witness(at, run, victim, right.outcomes[moved_to].text,
                                                    wanted->kind)});
    return true;
}
