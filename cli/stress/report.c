#include "cli/stress/report.h"

#include "cli/print/output.h"
#include "cli/print/table.h"
#include "cli/reports/statistics.h"
#include "cli/stress/wording.h"
#include "stress/text/text.h"

#include <inttypes.h>
#include <string.h>

static void print_calls(const stress_plan *plan, const stress_report *report)
{
    table rows = {.alignments = "llrrl"};
    table_headings(&rows, (const char *[]){"CALL", "POLICY", "MADE", "AT ONCE", "RESULTS"});
    for (size_t i = 0; i < plan->calls.count; i++) {
        enum { SHOWN = 48 };
        const call_report *each = &report->calls[i];
        const char *line = stress_line(plan, i)->text;
        size_t shown = strlen(line) > SHOWN ? character_start(line, SHOWN - 3) : SHOWN;
        table_cell(&rows, "%.*s%s", (int)shown, line, shown < SHOWN ? "..." : "");
        table_cell(&rows, "%s", each->bound ? each->policy : "?");
        table_cell(&rows, "%" PRIu64, each->made);
        table_cell(&rows, "%u", each->most_at_once);
        table_cell(&rows, "%s", finding_words[each->found].phrase);
    }
    table_print(&rows);
}

static void print_difference(const char *line, const call_report *each)
{
    fputc('\n', output());
    print_line("%s: %" PRIu64 " of %" PRIu64 " differed; the first:", line, each->differences,
               each->made);
    print_line("  expected  %s", each->texts.expected);
    print_line("  actual    %s", each->texts.actual);
}

static void print_caveats(const stress_plan *plan, const stress_report *report)
{
    const char *gap = "\n";
    for (size_t i = 0; i < plan->calls.count; i++) {
        const call_report *each = &report->calls[i];
        if (!caveat(each))
            continue;
        fputs(gap, output());
        gap = "";
        print_line("Note on %s: %s.", stress_line(plan, i)->text, caveat(each));
        if (each->signalled)
            print_line("  %s", each->texts.serial);
    }
}

static void print_ending(const stress_plan *plan, const stress_report *report)
{
    fputc('\n', output());
    print_line("%s.", describe_ending(report).text);
    for (size_t i = 0; i < plan->calls.count; i++)
        if (report->calls[i].implicated)
            print_line("  running: %s", stress_line(plan, i)->text);
    if (ended_in_setup(report))
        print_line("  running: %s", plan->script.lines[report->setup_line].text);
    if (ended_by_plugin(report->ended))
        print_line("%s", cause_words[report->cause].phrase);
}

static void print_totals(const stress_plan *plan, const stress_report *report)
{
    size_t compared = 0;
    for (size_t i = 0; i < plan->calls.count; i++)
        compared += was_compared(&report->calls[i]);

    fputc('\n', output());
    print_line("%" PRIu64 " calls from %zu VM%s in %.2f s: %.0f calls/s", report->made, plan->vms,
               plural(plan->vms), report->seconds, calls_per_second(report));
    for (const lane_report *each = report->lanes; each < report->lanes + report->lane_count; each++)
        if (each->entries > 0)
            print_line("%" PRIu64 " overlaps on %s, in %" PRIu64 " entries", each->overlaps,
                       each == report->lanes ? "the lane" : each->policy, each->entries);
    for (disturbance kind = 0; kind < DISTURBANCES; kind++)
        if (plan->disturb[kind])
            print_line("%" PRIu64 " %s", report->disturbances[kind],
                       disturbance_words[kind].phrase);
    print_line("Stress %s%s: %zu compared, %zu not.", verdict_words[report->verdict],
               report->interrupted ? " (interrupted)" : "", compared, plan->calls.count - compared);
}

static void print_improvisation(const stress_plan *plan, const improvisation *made)
{
    for (size_t i = 0; i < made->omission_count; i++) {
        fputc('\n', output());
        print_line("%s%s:", describe_omission(&made->omissions[i]).text,
                   ended_by_plugin(made->omissions[i].ended) ? ", which is not a race" : "");
        print_indented("  ", made->omissions[i].call);
    }
    fputc('\n', output());
    print_line("Arguments made up with --seed %" PRIu64 ", and run %s the sandbox.", made->seed,
               plan->confinement == CONFINED_FULLY ? "in" : "WITHOUT");
    for (size_t i = 0; i < plan->script.count; i++)
        if (plan->script.lines[i].setup)
            print_line("  %s", plan->script.lines[i].text);
}

static void print_for_people(const stress_plan *plan, const improvisation *made,
                             const stress_report *report)
{
    print_calls(plan, report);
    for (size_t i = 0; i < plan->calls.count; i++)
        if (report->calls[i].differences > 0)
            print_difference(stress_line(plan, i)->text, &report->calls[i]);
    print_caveats(plan, report);
    print_statistics(&report->counted);
    if (report->ended.kind != ENDED_WELL)
        print_ending(plan, report);
    if (made)
        print_improvisation(plan, made);
    print_totals(plan, report);
}

exit_status print_stress_report(const stress_plan *plan, const improvisation *made,
                                const stress_report *report)
{
    if (output_is_json())
        print_json(stress_as_json(plan, made, report));
    else
        print_for_people(plan, made, report);

    if (report->verdict == STRESS_INCONCLUSIVE)
        return report->ended.phase == PHASE_LOADING && !ended_in_setup(report) ? EXIT_TROUBLE
                                                                               : EXIT_UNTESTED;
    return report->verdict == STRESS_PASSED ? EXIT_WELL : EXIT_WRONG;
}
