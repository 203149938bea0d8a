/* What one procedure costs under each policy: as a table, as JSON and as a chart. */
#include "bench/machine.h"
#include "cli/bench/report.h"
#include "cli/print/amount.h"
#include "cli/print/json.h"
#include "cli/print/output.h"
#include "cli/print/progress.h"
#include "cli/print/table.h"
#include "cli/print/terminal.h"
#include "stress/text/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { COLUMNS_BEFORE_BARS = 74, SHORTEST_BARS = 6, LONGEST_BARS = 40 };

static double least_cost(const bench_answer *answer)
{
    double least = INFINITY;
    for (size_t i = 0; i < POLICIES_TRIED; i++)
        for (size_t j = 0; j < answer->width; j++)
            least = fmin(least, answer->policies[i].costs[j].ns);
    return least;
}

static void add_bar(table *rows, double columns)
{
    static const char *const eighths[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
    char bar[(LONGEST_BARS + 1) * sizeof "█"] = "";
    long length = lround(ceil(8 * columns));
    char *end = bar;
    for (; length >= 8; length -= 8)
        end = stpcpy(end, "█");
    table_cell(rows, "%s%s", bar, eighths[length]);
    table_tint(rows, TINT_GREEN);
}

/* `bars` is the length of the longest. */
static void add_cost(table *rows, const bench_answer *answer, const bench_policy *under,
                     size_t column, size_t bars)
{
    const bench_cost *cost = &under->costs[column];
    double gain = gain_of(answer, under, column);
    table_cell(rows, "%s", under->name);
    table_cell(rows, "%zu", cost->threads);
    table_cell(rows, "%s", amount_of(cost->ns, "ns").text);
    table_cell(rows, "%s", amount_of(waits_percentile(&cost->waits, 50), "ns").text);
    table_cell(rows, "%s", amount_of(waits_percentile(&cost->waits, 99), "ns").text);
    table_cell(rows, "%s", amount_of(cost->waits.longest, "ns").text);
    table_cell(rows, "%s", amount_of(1e9 / cost->ns, "/s").text);
    if (under->policy == LW_LEGACY || isnan(gain))
        table_cell(rows, "%s", "");
    else
        table_cell(rows, "%.2fx", gain);
    add_bar(rows, (double)bars * (least_cost(answer) / cost->ns));
}

static void add_mishap(table *rows, const bench_policy *under)
{
    bool failed = under->fate == BENCH_FAILED;
    table_cell(rows, "%s", under->name);
    table_cell(rows, failed ? "%zu" : "-", under->failed_with);
    table_cell(rows, "%s", failed ? "FAILED" : "refused");
    table_tint(rows, failed ? TINT_RED : TINT_YELLOW);
    for (size_t i = 3; rows->alignments[i]; i++)
        table_cell(rows, "%s", "");
}

static void print_costs(const bench_answer *answer, const page *out)
{
    size_t room = out->width > COLUMNS_BEFORE_BARS + SHORTEST_BARS
                      ? out->width - COLUMNS_BEFORE_BARS
                      : SHORTEST_BARS;
    size_t bars = !is_capable_terminal(out->stream) ? 0 : room < LONGEST_BARS ? room : LONGEST_BARS;
    table rows = {.alignments = "lrrrrrrrl"};
    table_headings(&rows, (const char *[]){"POLICY", "THREADS", "A CALL", "P50", "P99", "LONGEST",
                                           "CALLS", "GAIN", ""});
    for (size_t i = 0; i < POLICIES_TRIED; i++) {
        const bench_policy *under = &answer->policies[i];
        for (size_t j = 0; j < answer->width; j++)
            if (!isnan(under->costs[j].ns))
                add_cost(&rows, answer, under, j, bars);
        if (under->fate != BENCH_WORKED)
            add_mishap(&rows, under);
    }
    table_print(&rows);
}

static size_t count_left_out(const bench_answer *answer)
{
    size_t count = 0;
    for (size_t i = 0; i < POLICIES_TRIED; i++)
        for (size_t j = 0; j < answer->width && answer->policies[i].fate == BENCH_WORKED; j++)
            count += isnan(answer->policies[i].costs[j].ns) != 0;
    return count;
}

static void print_notes(const bench_question *question, const bench_answer *answer)
{
    print_line("P50, P99 and LONGEST are waits for a call to return, with the clock's own time.");
    for (const bench_policy *under = answer->policies; under < answer->policies + POLICIES_TRIED;
         under++)
        if (under->fate != BENCH_WORKED)
            print_line("%s: %s", under->name, under->why.text);
    if (answer->procedure.spoils_itself)
        print_line("The call changes its arguments, so the times include copying fresh ones.");
    if (answer->procedure.varies)
        print_line("Its results vary even on the lane, so wrong ones would go unseen.");
    size_t left_out = count_left_out(answer);
    if (progress_interrupted())
        print_line("The run was interrupted.");
    else if (left_out > 0)
        print_line("There was no time for %zu more row%s; --seconds gives more.", left_out,
                   plural(left_out));
    if (question->threads > usable_processors())
        print_line("The threads had only %zu processor%s.", usable_processors(),
                   plural(usable_processors()));
    double load;
    if (getloadavg(&load, 1) == 1 &&
        load > (double)(question->threads + usable_processors()) / 2 + 1)
        print_line("The machine is busy (load %.1f), which can hide a gain.", load);
}

static void print_answer(const bench_question *question, const bench_answer *answer,
                         const bench_verdict *found)
{
    page out = page_on(output());
    print_costs(answer, &out);
    print_line("%s", "");
    print_notes(question, answer);
    print_line("%s", "");
    page_line(&out, TINT_BOLD, "%s", found->sentence);
    print_line("Speed says nothing of safety. Test that with: %s", found->check);
}

static json_t *json_policy(const bench_answer *answer, const bench_policy *under)
{
    static const char *const fates[] = {
        [BENCH_WORKED] = "measured", [BENCH_REFUSED] = "refused", [BENCH_FAILED] = "failed"};
    json_t *costs = json_array();
    for (size_t i = 0; i < answer->width; i++) {
        const bench_cost *cost = &under->costs[i];
        if (!isnan(cost->ns))
            json_array_append_new(
                costs, json_pack("{sI sf sf sf sf so}", "threads", (json_int_t)cost->threads, "ns",
                                 cost->ns, "p50", waits_percentile(&cost->waits, 50), "p99",
                                 waits_percentile(&cost->waits, 99), "longest", cost->waits.longest,
                                 "gain", json_figure(gain_of(answer, under, i))));
    }
    return json_pack("{ss ss so so}", "policy", under->name, "outcome", fates[under->fate],
                     "reason", json_text(under->fate == BENCH_WORKED ? NULL : under->why.text),
                     "costs", costs);
}

static json_t *json_answer(const bench_answer *answer, const bench_verdict *found)
{
    const bench_procedure *procedure = &answer->procedure;
    json_t *document = json_benchmarks();
    json_t *policies = json_array();
    for (const bench_policy *under = answer->policies; under < answer->policies + POLICIES_TRIED;
         under++) {
        json_array_append_new(policies, json_policy(answer, under));
        for (const bench_cost *cost = under->costs; cost < under->costs + answer->width; cost++)
            if (!isnan(cost->ns))
                json_add_case(document, procedure->name, &answer->samples, cost->name);
    }
    json_object_set_new(document, "policies", policies);
    json_object_set_new(
        document, "answer",
        json_pack("{so ss ss so sb sb so so}", "procedure", json_text(procedure->name), "declared",
                  lw_declaration_name(procedure->declared), "worth_it", found->worth, "gain",
                  json_figure(found->gain), "compared", !procedure->varies, "fresh_arguments",
                  procedure->spoils_itself, "sentence", json_text(found->sentence), "check",
                  json_text(found->check)));
    return document;
}

static bool plot_answer(const char *path, const bench_answer *answer, problem *why)
{
    static const char *const mishaps[] = {
        [BENCH_WORKED] = "", [BENCH_REFUSED] = " (refused)", [BENCH_FAILED] = " (failed)"};
    bench_grid grid = {"threads", .width = answer->width, .count = POLICIES_TRIED};
    for (size_t i = 0; i < POLICIES_TRIED; i++) {
        const bench_policy *under = &answer->policies[i];
        bench_series *series = &grid.series[i];
        snprintf(series->subject, sizeof series->subject, "%s%s", under->name,
                 mishaps[under->fate]);
        for (size_t j = 0; j < answer->width; j++) {
            snprintf(grid.columns[j], sizeof *grid.columns, "%zu", under->costs[j].threads);
            series->values[j] = 1e9 / under->costs[j].ns;
        }
    }
    return plot_grid(path, answer->procedure.name, &grid, why);
}

exit_status report_answer(const bench_question *question, const bench_answer *answer,
                          const char *plot)
{
    bench_verdict found = verdict_on(question, answer);
    if (output_is_json())
        print_json(json_answer(answer, &found));
    else
        print_answer(question, answer, &found);
    free(found.sentence);
    free(found.check);

    problem why;
    return !plot || plot_answer(plot, answer, &why) ? found.status : fail_with(&why);
}
