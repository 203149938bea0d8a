/* laneway stress: its options, its progress line and Ctrl-C. */
#include "cli/hosting.h"
#include "cli/options.h"
#include "cli/output.h"
#include "cli/stress_report.h"

#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { MOST_VMS = 10000, MOST_SECONDS = 1000000, WATCHES_PER_REDRAW = 10 };

static volatile sig_atomic_t interrupted;
static bool on_terminal;

static void on_interrupt(int number)
{
    (void)number;
    interrupted = true;
}

static bool terminal_can_redraw(void)
{
    const char *terminal = getenv("TERM");
    return isatty(STDERR_FILENO) && terminal && strcmp(terminal, "dumb") != 0;
}

/* Leaves the cursor at the start, so that whatever is printed next takes the line's place. */
static void draw(const char *line)
{
    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    fprintf(stderr, "%.*s\033[K\r", window.ws_col - 1, line);
    fflush(stderr);
}

static void draw_progress(const stress_progress *now)
{
    char line[128];
    if (now->control)
        snprintf(line, sizeof line, "checking with one call at a time: %.1f s, %" PRIu64 " calls",
                 now->seconds, now->calls);
    else
        snprintf(line, sizeof line, "%.1f s, %" PRIu64 " calls, %" PRIu64 " differences to check",
                 now->seconds, now->calls, now->differences);
    draw(line);
}

static bool watch(const stress_progress *now)
{
    static unsigned watches;
    if (on_terminal && now->phase > PHASE_LOADING && ++watches % WATCHES_PER_REDRAW == 0)
        draw_progress(now);
    return !interrupted;
}

static exit_status run(const stress_plan *plan)
{
    if (plan->calls.count == 0)
        return fail(PROBLEM_USAGE,
                    "say what to call: add --call 'NAME ARG...' once or more; "
                    "'laneway inspect %s' lists the procedures",
                    plan->paths.items[0]);

    struct sigaction action = {.sa_handler = on_interrupt, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    on_terminal = terminal_can_redraw();

    stress_report report;
    problem why;
    bool ran = stress_run(plan, &report, &why);
    if (on_terminal) {
        fputc('\r', stderr); /* over the terminal's ^C */
        draw("");
    }
    exit_status status = ran ? print_stress_report(plan, &report) : fail_with(&why);
    free(report.calls);
    return status;
}

exit_status command_stress(int argc, char **argv)
{
    stress_plan plan = {
        .vms = 8, .seconds = 2, .loaded = remark_on_unmatched_targets, .watch = watch};
    const option_spec options[] = {
        {"call", "'NAME ARG...'", "a call to make, quoted as in a shell; repeat for more",
         .list = &plan.calls},
        {"vms", "N", "VMs, each on its own thread (default 8)", .count = &plan.vms,
         .most = MOST_VMS},
        {"seconds", "S", "how long they run at once (default 2)", .seconds = &plan.seconds,
         .most = MOST_SECONDS},
        {"churn", NULL, "destroy, create and load VMs while others call",
         .flag = &plan.disturb[DISTURB_CHURN]},
        {"move", NULL, "move VMs between threads", .flag = &plan.disturb[DISTURB_MOVE]},
        {"nest", NULL, "call from inside host procedures and other VMs",
         .flag = &plan.disturb[DISTURB_NEST]},
        {"fail-loads", NULL, "make loads fail, and check that they roll back",
         .flag = &plan.disturb[DISTURB_FAIL_LOADS]},
        POLICY_OPTION(&plan.policy),
        {0},
    };
    const syntax rules = {
        .operands = "PLUGIN... --call 'NAME ARG...'",
        .fewest_operands = 1,
        .description =
            "Makes the calls from many VMs at once, and compares each outcome with a serial\n"
            "run, unless it varies there too. Give a procedure two calls with different\n"
            "arguments: threads that all compute the same thing can hide a race.\n",
        .options = options,
    };
    exit_status status;
    if (options_parse(&rules, argc, argv, &plan.paths, &status))
        status = run(&plan);
    free(plan.calls.items);
    return status;
}
