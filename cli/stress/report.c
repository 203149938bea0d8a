#include "cli/stress/report.h"

#include "cli/print/json.h"
#include "cli/print/output.h"
#include "cli/print/table.h"
#include "cli/reports/statistics.h"
#include "stress/text/text.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* How something is called in JSON, and for people. */
typedef struct wording {
    const char *key;
    const char *phrase;
} wording;

static const wording findings[] = {
    [FOUND_SAME] = {"same", "same as serial"},
    [FOUND_WRONG] = {"wrong", "WRONG"},
    [FOUND_UNCONFIRMED] = {"unconfirmed", "differed, but the serial check did not finish"},
    [FOUND_UNTESTED] = {"untested", "not tested: no call completed"},
    [FOUND_VARIES_REPEATED] = {"varies", "not compared: changes when repeated"},
    [FOUND_VARIES_WITH_ORDER] = {"varies", "not compared: changes after other calls"},
    [FOUND_VARIES_WITH_VM] = {"varies", "not compared: changes with the VM or thread"},
    [FOUND_VARIES_LATER] = {"varies", "not compared: changes in a long serial run"},
};

static const wording disturbances[] = {
    [DISTURB_CHURN] = {"churned", "VMs replaced"},
    [DISTURB_MOVE] = {"moved", "moves between threads"},
    [DISTURB_FAIL_LOADS] = {"failed_loads", "failed loads rolled back"},
    [DISTURB_NEST] = {"nested", "nested calls"},
};

static const wording causes[] = {
    [BLAME_UNKNOWN] = {"unknown", "Whether it also happens with one call at a time is not known."},
    [BLAME_CONCURRENCY] = {"concurrency", "It did not happen with one call at a time."},
    [BLAME_SERIAL] = {"serial",
                      "It happens with one call at a time, so concurrency is not tested."},
};

static const char *const endings[] = {
    [ENDED_WELL] = "finished", [ENDED_CUT_SHORT] = "cut_short", [ENDED_CRASH] = "crashed",
    [ENDED_EXIT] = "exited",   [ENDED_HANG] = "hung",           [ENDED_FAULT] = "fault",
};

static const char *const verdicts[] = {
    [STRESS_PASSED] = "passed",
    [STRESS_FAILED] = "failed",
    [STRESS_INCONCLUSIVE] = "inconclusive",
};

typedef struct sentence {
    char text[sizeof(problem) + 64];
} sentence;

static bool ended_in_setup(const stress_report *report)
{
    return ended_by_plugin(report->ended) && report->setup_line != NO_LINE;
}

static sentence describe_ending(const stress_report *report)
{
    static const char *const occasions[] = {
        [PHASE_LOADING] = "while loading",
        [PHASE_SURVEY] = "in the serial run",
        [PHASE_RUNNING] = "with the VMs running",
        [PHASE_CLOSING] = "while destroying the VMs",
        [PHASE_DONE] = "after the last VM was destroyed",
    };
    sentence out = {"The run finished"};
    const char *when = ended_in_setup(report) ? "in a set-up line" : occasions[report->ended.phase];
    int number = report->ended.number;
    switch (report->ended.kind) {
    case ENDED_CUT_SHORT:
        return (sentence){"Calls that were still running were abandoned, so as to stop on time"};
    case ENDED_CRASH:
        snprintf(out.text, sizeof out.text, "The process crashed (%s) %s", strsignal(number), when);
        break;
    case ENDED_EXIT:
        snprintf(out.text, sizeof out.text, "The process exited with status %d %s", number, when);
        break;
    case ENDED_HANG:
        snprintf(out.text, sizeof out.text, "The process hung %s", when);
        break;
    case ENDED_FAULT:
        snprintf(out.text, sizeof out.text, "The run broke off: %s", report->fault.text);
        break;
    case ENDED_WELL:
        break;
    }
    return out;
}

static bool was_compared(const call_report *each)
{
    return each->found == FOUND_SAME || each->differences > 0;
}

/* Why a comparison that found nothing says less than it seems to; or NULL. */
static const char *caveat(const call_report *each)
{
    if (each->found != FOUND_SAME)
        return NULL;
    if (each->signalled)
        return "it only ever raised a signal; check its arguments";
    if (each->on_lane)
        return NULL;
    if (each->most_at_once < 2)
        return "it never ran in two threads at once";
    if (each->lonely)
        return "add a --call with other arguments, since equal ones can hide a race";
    return NULL;
}

static double calls_per_second(const stress_report *report)
{
    return report->seconds > 0 ? round((double)report->made / report->seconds) : 0;
}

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
        table_cell(&rows, "%s", findings[each->found].phrase);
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
        print_line("%s", causes[report->cause].phrase);
}

static void print_totals(const stress_plan *plan, const stress_report *report)
{
    size_t compared = 0;
    for (size_t i = 0; i < plan->calls.count; i++)
        compared += was_compared(&report->calls[i]);

    fputc('\n', output());
    print_line("%" PRIu64 " calls from %zu VM%s in %.2f s: %.0f calls/s", report->made, plan->vms,
               plan->vms == 1 ? "" : "s", report->seconds, calls_per_second(report));
    for (const lane_report *each = report->lanes; each < report->lanes + report->lane_count; each++)
        if (each->entries > 0)
            print_line("%" PRIu64 " overlaps on %s, in %" PRIu64 " entries", each->overlaps,
                       each == report->lanes ? "the lane" : each->policy, each->entries);
    for (disturbance kind = 0; kind < DISTURBANCES; kind++)
        if (plan->disturb[kind])
            print_line("%" PRIu64 " %s", report->disturbances[kind], disturbances[kind].phrase);
    print_line("Stress %s%s: %zu compared, %zu not.", verdicts[report->verdict],
               report->interrupted ? " (interrupted)" : "", compared, plan->calls.count - compared);
}

static sentence describe_omission(const omission *each)
{
    sentence out = {"No made-up call to this procedure can be repeated"};
    if (each->ended.kind == ENDED_CRASH)
        snprintf(out.text, sizeof out.text, "This call crashed (%s) with one VM",
                 strsignal(each->ended.number));
    else if (each->ended.kind == ENDED_EXIT)
        snprintf(out.text, sizeof out.text, "This call exited with status %d with one VM",
                 each->ended.number);
    else if (each->ended.kind == ENDED_HANG)
        return (sentence){"This call hung or was too slow with one VM"};
    return out;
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

static json_t *json_call(const char *line, const call_report *each)
{
    bool differed = each->differences > 0;
    return json_pack("{so so sI si sb ss ss so sI so so ss? sb}",                          //
                     "call", json_text(line),                                              //
                     "policy", json_text(each->bound ? each->policy : NULL),               //
                     "made", (json_int_t)each->made,                                       //
                     "most_at_once", (int)each->most_at_once,                              //
                     "compared", was_compared(each),                                       //
                     "finding", findings[each->found].key,                                 //
                     "reason", findings[each->found].phrase,                               //
                     "serial", json_text(*each->texts.serial ? each->texts.serial : NULL), //
                     "differences", (json_int_t)each->differences,                         //
                     "expected", json_text(differed ? each->texts.expected : NULL),        //
                     "actual", json_text(differed ? each->texts.actual : NULL),            //
                     "caveat", caveat(each),                                               //
                     "running_at_end", each->implicated);
}

static json_t *json_ending(const stress_report *report)
{
    return json_pack("{ss ss? so}",                                                              //
                     "kind", endings[report->ended.kind],                                        //
                     "cause", ended_by_plugin(report->ended) ? causes[report->cause].key : NULL, //
                     "message", json_text(describe_ending(report).text));
}

static json_t *json_lanes(const stress_report *report)
{
    json_t *lanes = json_array();
    for (const lane_report *each = report->lanes; each < report->lanes + report->lane_count; each++)
        json_array_append_new(lanes, json_pack("{so sI sI}",                         //
                                               "policy", json_text(each->policy),    //
                                               "entries", (json_int_t)each->entries, //
                                               "overlaps", (json_int_t)each->overlaps));
    return lanes;
}

static json_t *json_report(const stress_plan *plan, const stress_report *report)
{
    json_t *calls = json_array();
    for (size_t i = 0; i < plan->calls.count; i++)
        json_array_append_new(calls, json_call(stress_line(plan, i)->text, &report->calls[i]));
    json_t *counts = json_object();
    for (disturbance kind = 0; kind < DISTURBANCES; kind++)
        json_object_set_new(counts, disturbances[kind].key,
                            json_integer((json_int_t)report->disturbances[kind]));

    return json_pack("{ss sb so sI sf sI sI s{sI sI} so so so so}",            //
                     "verdict", verdicts[report->verdict],                     //
                     "interrupted", report->interrupted,                       //
                     "ending", json_ending(report),                            //
                     "vms", (json_int_t)plan->vms,                             //
                     "seconds", report->seconds,                               //
                     "made", (json_int_t)report->made,                         //
                     "calls_per_second", (json_int_t)calls_per_second(report), //
                     "lane",                                                   //
                     "entries", (json_int_t)report->all_lanes.entries,         //
                     "overlaps", (json_int_t)report->all_lanes.overlaps,       //
                     "lanes", json_lanes(report),                              //
                     "statistics", json_statistics(&report->counted),          //
                     "disturbances", counts,                                   //
                     "calls", calls);
}

static json_t *with_sources(json_t *report, const stress_plan *plan, const improvisation *made)
{
    json_t *setup = json_array();
    for (size_t i = 0; i < plan->script.count; i++)
        if (plan->script.lines[i].setup)
            json_array_append_new(setup, json_text(plan->script.lines[i].text));
    json_t *omissions = json_array();
    for (size_t i = 0; made && i < made->omission_count; i++) {
        const omission *each = &made->omissions[i];
        json_array_append_new(
            omissions,
            json_pack("{so ss ss}",                  //
                      "call", json_text(each->call), //
                      "kind",
                      ended_by_plugin(each->ended) ? endings[each->ended.kind] : "unrepeatable", //
                      "message", describe_omission(each).text));
    }
    json_object_update_new(
        report, json_pack("{so sb so so}",                                                   //
                          "seed", made ? json_integer((json_int_t)made->seed) : json_null(), //
                          "sandbox", plan->confinement == CONFINED_FULLY,                    //
                          "setup", setup,                                                    //
                          "left_out", omissions));
    return report;
}

exit_status print_stress_report(const stress_plan *plan, const improvisation *made,
                                const stress_report *report)
{
    if (output_is_json())
        print_json(with_sources(json_report(plan, report), plan, made));
    else
        print_for_people(plan, made, report);

    if (report->verdict == STRESS_INCONCLUSIVE)
        return report->ended.phase == PHASE_LOADING && !ended_in_setup(report) ? EXIT_TROUBLE
                                                                               : EXIT_UNTESTED;
    return report->verdict == STRESS_PASSED ? EXIT_WELL : EXIT_WRONG;
}
