#include "cli/stress/report.h"

#include "cli/print/json.h"
#include "cli/reports/statistics.h"
#include "cli/stress/wording.h"

static const char *const endings[] = {
    [ENDED_WELL] = "finished", [ENDED_CUT_SHORT] = "cut_short", [ENDED_CRASH] = "crashed",
    [ENDED_EXIT] = "exited",   [ENDED_HANG] = "hung",           [ENDED_FAULT] = "fault",
};

static json_t *json_call(const char *line, const call_report *each)
{
    bool differed = each->differences > 0;
    return json_pack("{so so sI si sb ss ss so sI so so ss? sb}",                          //
                     "call", json_text(line),                                              //
                     "policy", json_text(each->bound ? each->policy : NULL),               //
                     "made", (json_int_t)each->made,                                       //
                     "most_at_once", (int)each->most_at_once,                              //
                     "compared", was_compared(each),                                       //
                     "finding", finding_words[each->found].key,                            //
                     "reason", finding_words[each->found].phrase,                          //
                     "serial", json_text(*each->texts.serial ? each->texts.serial : NULL), //
                     "differences", (json_int_t)each->differences,                         //
                     "expected", json_text(differed ? each->texts.expected : NULL),        //
                     "actual", json_text(differed ? each->texts.actual : NULL),            //
                     "caveat", caveat(each),                                               //
                     "running_at_end", each->implicated);
}

static json_t *json_ending(const stress_report *report)
{
    return json_pack("{ss ss? so}",                       //
                     "kind", endings[report->ended.kind], //
                     "cause",
                     ended_by_plugin(report->ended) ? cause_words[report->cause].key : NULL, //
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
        json_object_set_new(counts, disturbance_words[kind].key,
                            json_integer((json_int_t)report->disturbances[kind]));

    return json_pack("{ss sb so sI sf sI sI s{sI sI} so so so so}",            //
                     "verdict", verdict_words[report->verdict],                //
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

json_t *stress_as_json(const stress_plan *plan, const improvisation *made,
                       const stress_report *report)
{
    return with_sources(json_report(plan, report), plan, made);
}
