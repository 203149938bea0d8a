/* laneway stress: its options and its progress. */
#include "cli/hosting.h"
#include "cli/options.h"
#include "cli/print/output.h"
#include "cli/print/progress.h"
#include "cli/stress/report.h"
#include "stress/generator/generator.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MOST_VMS = 10000, MOST_SECONDS = 1000000, WATCHES_PER_REDRAW = 10 };

static bool watch(const stress_progress *now)
{
    static unsigned watches;
    if (now->phase == PHASE_LOADING || ++watches % WATCHES_PER_REDRAW != 0)
        return !progress_interrupted();
    if (now->control)
        progress_show("checking with one call at a time: %.1f s, %" PRIu64 " calls", now->seconds,
                      now->calls);
    else
        progress_show("%.1f s, %" PRIu64 " calls, %" PRIu64 " differences to check", now->seconds,
                      now->calls, now->differences);
    return !progress_interrupted();
}

static bool run_written(stress_plan *plan, const written_calls *written, stress_report *report,
                        problem *why)
{
    if (!gather_calls(written, &plan->script, why) || !stress_select_calls(plan, why))
        return false;
    if (plan->calls.count == 0)
        return problem_set(why, PROBLEM_USAGE, "there are only set-up lines; add a call to repeat");
    return stress_run(plan, report, why);
}

static bool run_made_up(stress_plan *plan, catalogue *listed, improvisation *made,
                        stress_report *report, problem *why)
{
    catalogue_plan loading = {.paths = plan->paths,
                              .options = plan->options,
                              .unconfined = plan->confinement == CONFINED_LOOSELY};
    if (!catalogue_read(listed, &loading, why))
        return false;
    progress_show("trying made-up arguments");
    return stress_improvise(plan, listed, made, report, why);
}

static exit_status run(stress_plan *plan, const written_calls *written, improvisation *made)
{
    bool makes_up = plan->confinement != CONFINED_NOT;
    if (!makes_up && made->only.count > 0)
        return fail(PROBLEM_USAGE, "--only is for made-up calls, so not with --call or --calls");

    catalogue listed = {0};
    stress_report report = {0};
    problem why;
    progress_begin();
    bool ran = makes_up ? run_made_up(plan, &listed, made, &report, &why)
                        : run_written(plan, written, &report, &why);
    progress_end();
    exit_status status =
        ran ? print_stress_report(plan, makes_up ? made : NULL, &report) : fail_with(&why);
    free(report.calls);
    free(plan->calls.lines);
    script_free(&plan->script);
    improvisation_free(made);
    catalogue_free(&listed);
    return status;
}

exit_status command_stress(int argc, char **argv)
{
    stress_plan plan = {
        .vms = 8, .seconds = 2, .loaded = remark_on_unmatched_targets, .watch = watch};
    written_calls written = {0};
    declarations declared = {0};
    improvisation made = {.seed = DEFAULT_SEED};
    bool unconfined = false;
    const option_spec options[] = {
        CALL_OPTIONS(&written),
        {"only", "GLOB", "make up calls only to these procedures; repeat for more",
         .list = &made.only},
        SEED_OPTION(&made.seed),
        {"vms", "N", "VMs, each on its own thread (default 8)", .count = &plan.vms,
         .most = MOST_VMS},
        {"seconds", "S", "how long they run at once (default 2)", .real = &plan.seconds,
         .most = MOST_SECONDS},
        {"churn", NULL, "destroy, create and load VMs while others call",
         .flag = &plan.disturb[DISTURB_CHURN]},
        {"move", NULL, "move VMs between threads", .flag = &plan.disturb[DISTURB_MOVE]},
        {"nest", NULL, "call from inside host procedures and other VMs",
         .flag = &plan.disturb[DISTURB_NEST]},
        {"fail-loads", NULL, "make loads fail, and check that they roll back",
         .flag = &plan.disturb[DISTURB_FAIL_LOADS]},
        {"stats", NULL, "show who held the lane and who waited for it", .flag = &plan.counts},
        POLICY_OPTION(&plan.options.policy),
        DECLARE_OPTIONS(&declared),
        NO_SANDBOX_OPTION(&unconfined),
        {0},
    };
    const syntax rules = {
        .operands = "PLUGIN...",
        .fewest_operands = 1,
        .description =
            "Makes calls from many VMs at once, and compares each outcome with a serial run,\n"
            "unless it varies there too. With no --call or --calls, it makes up calls to\n"
            "every procedure and runs them in the sandbox. Your own run outside it. Give a\n"
            "procedure two with different arguments: equal ones can hide a race.\n",
        .options = options,
    };
    exit_status status;
    problem why;
    if (options_parse(&rules, argc, argv, &plan.paths, &status)) {
        if (written.files.count + written.lines.count == 0)
            plan.confinement = unconfined ? CONFINED_LOOSELY : CONFINED_FULLY;
        status = gather_declarations(&declared, &plan.options, &why) ? run(&plan, &written, &made)
                                                                     : fail_with(&why);
    }
    release_declarations(&declared, &plan.options);
    release_calls(&written);
    free(made.only.items);
    return status;
}
