/* laneway check: its options, and where each form of the report goes. */
#include "bench/machine.h"
#include "cli/check/report.h"
#include "cli/hosting.h"
#include "cli/options.h"
#include "cli/print/json.h"
#include "cli/print/output.h"
#include "cli/print/progress.h"
#include "stress/generator/generator.h"

#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_JOBS = 1024, MOST_SHARDS = 100000 };

#define TO_OUTPUT "-"

typedef struct request {
    check_plan plan;
    written_calls written;
    size_t jobs;
    const char *shard;
    const char *sarif; /* each a path, TO_OUTPUT or NULL */
    const char *junit;
    const char *replay;
    bool in_process;
} request;

static bool watch(size_t done, size_t total, const char *procedure)
{
    progress_show("checking %zu/%zu %s", done, total, procedure ? procedure : "");
    return !progress_interrupted();
}

static bool is_output(const char *path)
{
    return path && strcmp(path, TO_OUTPUT) == 0;
}

static bool read_shard(const char *text, check_plan *plan, problem *why)
{
    char *end;
    unsigned long index = strtoul(text, &end, 10);
    unsigned long count = *end == '/' ? strtoul(end + 1, &end, 10) : 0;
    if (text[strspn(text, "0123456789/")] || *end || index < 1 || index > count ||
        count > MOST_SHARDS)
        return problem_set(why, PROBLEM_USAGE,
                           "--shard takes I/N, with I from 1 to N and N up to %d, not '%s'",
                           MOST_SHARDS, text);
    plan->shard = (unsigned)index - 1;
    plan->shards = (unsigned)count;
    return true;
}

static bool check_usage(const request *asked, problem *why)
{
    int on_output = is_output(asked->sarif) + is_output(asked->junit);
    for (size_t i = 0; on_output && i < asked->plan.paths.count; i++) {
        const char *path = asked->plan.paths.items[i];
        if (fnmatch("*.@(sarif|json|xml)", path, FNM_EXTMATCH) == 0)
            return problem_set(why, PROBLEM_USAGE, "to write the report to a file, use --%s=%s",
                               is_output(asked->sarif) ? "sarif" : "junit", path);
    }
    if (on_output + output_is_json() > 1)
        return problem_set(why, PROBLEM_USAGE,
                           "only one report fits on standard output; use --sarif=FILE or "
                           "--junit=FILE");
    return !asked->in_process || asked->replay ||
           problem_set(why, PROBLEM_USAGE, "--in-process needs --replay");
}

static bool complete_plan(request *asked, problem *why)
{
    check_plan *plan = &asked->plan;
    plan->jobs = (unsigned)(asked->jobs ? asked->jobs : usable_processors());
    return check_usage(asked, why) && (!asked->shard || read_shard(asked->shard, plan, why)) &&
           gather_declarations(&plan->declared, &plan->options, why) &&
           gather_calls(&asked->written, &plan->calls, why);
}

static void write_sarif(FILE *out, check_outcome checked)
{
    json_write(out, check_as_sarif(checked));
}

static bool deliver(const char *path, void (*form)(FILE *, check_outcome), check_outcome checked)
{
    if (is_output(path))
        form(output(), checked);
    if (!path || is_output(path))
        return true;
    FILE *file = fopen(path, "we");
    if (file) {
        form(file, checked);
        bool lost = ferror(file);
        if (fclose(file) == 0 && !lost)
            return true;
    }
    remark("cannot write to %s: %s", path, strerror(errno));
    return false;
}

static exit_status publish(const request *asked, const check_report *report)
{
    check_outcome checked = {&asked->plan, report};
    remark_on_strays(report->strays, report->stray_count);
    if (output_is_json())
        print_json(check_as_json(checked));
    else if (!is_output(asked->sarif) && !is_output(asked->junit))
        print_check_report(checked);
    bool delivered = deliver(asked->sarif, write_sarif, checked);
    delivered &= deliver(asked->junit, write_check_junit, checked);
    return delivered ? (exit_status)report->status : EXIT_TROUBLE;
}

static exit_status run(const request *asked)
{
    problem why;
    if (asked->in_process) {
        output_hand_back();
        check_replay_in_process(&asked->plan, asked->replay, &why);
        return fail_with(&why);
    }
    check_report report = {0};
    progress_begin();
    bool ran = asked->replay ? check_replay(&asked->plan, asked->replay, &report, &why)
                             : check_run(&asked->plan, &report, &why);
    progress_end();
    if (report.interrupted && report.status == EXIT_WELL)
        report.status = EXIT_UNTESTED;
    exit_status status = ran ? publish(asked, &report) : fail_with(&why);
    check_release(&report);
    return status;
}

exit_status command_check(int argc, char **argv)
{
    request asked = {.plan = {.seed = DEFAULT_SEED, .watch = watch}};
    check_plan *plan = &asked.plan;
    const option_spec options[] = {
        {"only", "GLOB", "check only these procedures; repeat for more", .list = &plan->only},
        SEED_OPTION(&plan->seed),
        CALL_OPTIONS(&asked.written),
        {"signals", NULL, "also interrupt each call with another", .flag = &plan->signals},
        {"accept", "NAME", "let a known finding, such as race:hits, pass", .list = &plan->accepted},
        {"jobs", "N", "workers at once (default: one for each core)", .count = &asked.jobs,
         .most = MOST_JOBS, .letter = 'j'},
        {"shard", "I/N", "check part I, from 1, of N", .text = &asked.shard},
        {"replay", "WITNESS", "run a reported witness again", .text = &asked.replay},
        {"in-process", NULL, "replay with no sandbox and no fork, for a debugger",
         .flag = &asked.in_process},
        {"no-recorder", NULL, "use real threads and the import scan instead",
         .flag = &plan->without_recorder},
        NO_SANDBOX_OPTION(&plan->without_sandbox),
        POLICY_OPTION(&plan->options.policy),
        DECLARE_OPTIONS(&plan->declared),
        {"sarif", "FILE", "print SARIF 2.1.0, or also write it to FILE", .text = &asked.sarif,
         .implied = TO_OUTPUT},
        {"junit", "FILE", "print JUnit XML, or also write it to FILE", .text = &asked.junit,
         .implied = TO_OUTPUT},
        {0},
    };
    const syntax rules = {
        .operands = "PLUGIN...",
        .fewest_operands = 1,
        .description =
            "Tests each procedure's claim to be thread-safe, on the shipped binary, with\n"
            "made-up arguments and any calls that you add. The plugins run in a sandbox.\n"
            "Exits with 1 if a claim is refuted, and with 3 if one could not be tested.\n",
        .options = options,
    };
    exit_status status;
    problem why;
    if (options_parse(&rules, argc, argv, &plan->paths, &status))
        status = complete_plan(&asked, &why) ? run(&asked) : fail_with(&why);
    script_free(&plan->calls);
    release_declarations(&plan->declared, &plan->options);
    free(plan->only.items);
    free(plan->accepted.items);
    release_calls(&asked.written);
    return status;
}
