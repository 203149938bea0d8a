#include "stress/driver/outcome.h"

#include "stress/calls/digest.h"
#include "stress/calls/notation.h"
#include "stress/text/text.h"

#include <laneway/signals.h>

#include <stdlib.h>
#include <string.h>

/* Comparing digests leaves the threads more of their time in the plugin, where the races are. */
static uint64_t digest_outcome(outcome of)
{
    uint64_t digest = digest_number(0, of.signalled);
    if (of.signalled) {
        const char *detail = lw_vm_signal_detail(of.vm);
        digest = digest_number(digest, (uint64_t)lw_vm_signal(of.vm));
        digest = digest_bytes(digest, detail, strlen(detail));
    }
    return call_digest(digest, of.made, !of.signalled);
}

static void write_signal(FILE *out, const lw_vm *vm)
{
    const char *detail = lw_vm_signal_detail(vm);
    fprintf(out, "signal %s \"", lw_signal_name(lw_vm_signal(vm)));
    text_write(out, detail, strlen(detail), TEXT_QUOTED);
    fputc('"', out);
}

/* The caller frees the text; NULL if memory is short. */
static char *describe(outcome of)
{
    char *text;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    if (!out)
        return NULL;
    if (of.signalled)
        write_signal(out, of.vm);
    else
        value_write(out, of.made->result, lw_describe(of.made->proc)->signature->result);
    for (size_t i = 0; i < of.made->argc; i++) {
        if (call_changed(of.made, i)) {
            const lw_parameter *parameter = call_parameter(of.made, i);
            fprintf(out, ", %s = ", parameter->name);
            value_write(out, of.made->argv[i], parameter->type);
        }
    }
    return text_finish(out, &text);
}

/* Copies as much as fits around text[focus], with "..." for what is left out. */
static void excerpt(char to[static EXCERPT_SIZE], const char *text, size_t focus)
{
    enum { ROOM = EXCERPT_SIZE - sizeof "......" };
    size_t start = focus < ROOM / 2 ? 0 : character_start(text, focus - ROOM / 4);
    bool fits = strlen(text + start) <= ROOM;
    size_t length = fits ? ROOM : character_start(text + start, ROOM);
    snprintf(to, EXCERPT_SIZE, "%s%.*s%s", start ? "..." : "", (int)length, text + start,
             fits ? "" : "...");
}

static bool record_serial(trial *run, size_t index, outcome first, problem *why)
{
    call_record *record = &run->shared->calls[index];
    run->serial_outcomes[index] = describe(first);
    if (!run->serial_outcomes[index])
        return problem_no_memory(why);
    excerpt(record->texts.serial, run->serial_outcomes[index], 0);
    record->digest = digest_outcome(first);
    record->signalled = first.signalled;
    record->surveyed = true;
    return true;
}

static bool record_first_difference(const trial *run, size_t index, outcome odd, problem *why)
{
    for (size_t i = 0; i < run->plan->vms; i++) {
        worker_record *each = &run->shared->workers[i];
        POST(each->steps_at_difference, PEEK(each->steps));
    }

    const char *expected = run->serial_outcomes[index];
    char *actual = describe(odd);
    if (!actual)
        return problem_no_memory(why);
    size_t agreed = 0;
    while (expected[agreed] && expected[agreed] == actual[agreed])
        agreed++;
    excerpt(run->shared->calls[index].texts.expected, expected, agreed);
    excerpt(run->shared->calls[index].texts.actual, actual, agreed);
    free(actual);
    return true;
}

bool outcome_judge(trial *run, size_t index, outcome latest, problem *why)
{
    call_record *record = &run->shared->calls[index];
    if (!record->surveyed)
        return record_serial(run, index, latest, why);
    if (record->steadiness != FOUND_SAME || digest_outcome(latest) == record->digest)
        return true;
    if (run->variation != FOUND_WRONG) {
        record->steadiness = run->variation;
        return true;
    }
    return INCREMENT(record->differences) > 0 || record_first_difference(run, index, latest, why);
}
