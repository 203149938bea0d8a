/* Whether marking a procedure reentrant is worth it, in a sentence. */
#include "cli/bench/report.h"
#include "cli/memory.h"
#include "cli/print/output.h"
#include "cli/print/pasting.h"
#include "stress/text/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A smaller gain is within what runs differ by. */
static const double WORTHWHILE = 1.2;

static bool is_claimed(const bench_answer *answer)
{
    lw_declaration declared = answer->procedure.declared;
    return declared == LW_DECLARED_REENTRANT || declared == LW_DECLARED_SESSION;
}

double gain_of(const bench_answer *answer, const bench_policy *under, size_t column)
{
    const bench_policy *legacy = &answer->policies[ON_THE_LANE];
    size_t base = column;
    while (base > 0 && isnan(legacy->costs[base].ns) && legacy->fate == BENCH_WORKED)
        base--;
    return under->fate == BENCH_WORKED ? legacy->costs[base].ns / under->costs[column].ns : NAN;
}

static void write_failure(FILE *out, const bench_policy *under)
{
    fprintf(out, "with %zu thread%s it %s%s.", under->failed_with, plural(under->failed_with),
            under->why.kind == PROBLEM_PLUGIN ? "" : "failed: ", under->why.text);
}

static const char *write_answer(FILE *out, const bench_answer *answer, double gain)
{
    const char *name = answer->procedure.name;
    const bench_policy *legacy = &answer->policies[ON_THE_LANE];
    const bench_policy *at_once = &answer->policies[AT_ONCE];
    size_t threads = at_once->costs[answer->width - 1].threads;
    if (legacy->fate != BENCH_WORKED) {
        fprintf(out, "There is no telling whether %s gains by being reentrant: even on the lane, ",
                name);
        write_failure(out, legacy);
        return "unknown";
    }
    if (at_once->fate == BENCH_FAILED) {
        fprintf(out,
                is_claimed(answer) ? "%s claims to be %s, and is not: " : "Do not mark %s %s: ",
                name, is_claimed(answer) ? "thread-safe" : "reentrant");
        write_failure(out, at_once);
        return "no";
    }
    if (isnan(gain)) {
        fprintf(out, "%s was not measured as reentrant, so there is no gain to report.", name);
        return "unknown";
    }
    bool worth = gain >= WORTHWHILE;
    if (is_claimed(answer))
        fprintf(out, "%s is marked %s already, and that is %s", name, at_once->name,
                worth ? "worth it" : "not worth much");
    else
        fprintf(out, "Marking %s reentrant is %s", name,
                worth ? "worth it, if it is safe" : "not worth it");
    fprintf(out, ": with %zu thread%s it gives %.2fx the calls a second of the lane.", threads,
            plural(threads), gain);
    return worth ? "yes" : "no";
}

/* A glob that matches only the name. The caller frees it. */
static char *glob_for(const char *name)
{
    char *glob = allocated(calloc(2, strlen(name) + 1));
    for (char *end = glob; *name; *end++ = *name++)
        if (strchr("*?[\\", *name))
            *end++ = '\\';
    return glob;
}

static void write_check(FILE *out, const bench_question *question, const bench_answer *answer)
{
    char *path = formatted("%s%s", *question->path == '-' ? "./" : "", question->path);
    char *only = glob_for(answer->procedure.name);
    fputs("laneway check", out);
    paste_word(out, path);
    paste_option(out, "--only", only);
    paste_declarations(out, &question->declared);
    free(path);
    free(only);
}

bench_verdict verdict_on(const bench_question *question, const bench_answer *answer)
{
    size_t last = answer->width - 1;
    bench_verdict found = {.gain = gain_of(answer, &answer->policies[AT_ONCE], last)};
    size_t size;
    FILE *out = allocated(open_memstream(&found.sentence, &size));
    found.worth = write_answer(out, answer, found.gain);
    if (strcmp(found.worth, "unknown") == 0)
        found.status = EXIT_UNTESTED;
    else if (is_claimed(answer) && answer->policies[AT_ONCE].fate == BENCH_FAILED)
        found.status = EXIT_WRONG;
    double in_copies = gain_of(answer, &answer->policies[IN_COPIES], last);
    if (in_copies >= WORTHWHILE && !is_claimed(answer))
        fprintf(out, " With no change to the plugin, private gives %.2fx.", in_copies);
    allocated(text_finish(out, &found.sentence));

    out = allocated(open_memstream(&found.check, &size));
    write_check(out, question, answer);
    allocated(text_finish(out, &found.check));
    return found;
}
