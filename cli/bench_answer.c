/* What one procedure costs under each policy, and whether marking it reentrant is worth it. */
#include "cli/bench_report.h"
#include "cli/json.h"
#include "cli/memory.h"
#include "cli/output.h"
#include "cli/table.h"
#include "cli/terminal.h"
#include "stress/calls/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A smaller gain is within what runs differ by. */
static const double WORTHWHILE = 1.2;

enum { COLUMNS_BEFORE_BARS = 74, SHORTEST_BARS = 6, LONGEST_BARS = 40 };

typedef struct verdict {
    const char *worth; /* "yes", "no" or "unknown" */
    double gain;       /* NaN if there is none to report */
    char *sentence;
    char *check; /* the command that tests its safety */
} verdict;

static bool is_claimed(const bench_answer *answer)
{
    lw_declaration declared = answer->procedure.declared;
    return declared == LW_DECLARED_REENTRANT || declared == LW_DECLARED_SESSION;
}

static const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

/* Against the lane with as many threads or, if that was not measured, with fewer. */
static double gain_of(const bench_answer *answer, const bench_policy *under, size_t column)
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

static void write_options(FILE *out, const char *option, words values)
{
    for (size_t i = 0; i < values.count; i++) {
        fprintf(out, " %s ", option);
        word_write(out, values.items[i]);
    }
}

static void write_check(FILE *out, const bench_question *question, const bench_answer *answer)
{
    fputs("laneway check ", out);
    word_write(out, question->path);
    fputs(" --only ", out);
    word_write(out, answer->procedure.name);
    write_options(out, "--declarations", question->declared.files);
    write_options(out, "--declare", question->declared.texts);
}

static verdict judge(const bench_question *question, const bench_answer *answer)
{
    size_t last = answer->width - 1;
    verdict found = {.gain = gain_of(answer, &answer->policies[AT_ONCE], last)};
    size_t size;
    FILE *out = allocated(open_memstream(&found.sentence, &size));
    found.worth = write_answer(out, answer, found.gain);
    double in_copies = gain_of(answer, &answer->policies[IN_COPIES], last);
    if (in_copies >= WORTHWHILE && !is_claimed(answer))
        fprintf(out, " With no change to the plugin, private gives %.2fx.", in_copies);
    allocated(text_finish(out, &found.sentence));

    out = allocated(open_memstream(&found.check, &size));
    write_check(out, question, answer);
    allocated(text_finish(out, &found.check));
    return found;
}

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
    if (left_out > 0)
        print_line("There was no time for %zu more row%s; --seconds gives more.", left_out,
                   plural(left_out));
    if (question->threads > bench_processors())
        print_line("The threads had only %zu processor%s.", bench_processors(),
                   plural(bench_processors()));
    double load;
    if (getloadavg(&load, 1) == 1 &&
        load > (double)(question->threads + bench_processors()) / 2 + 1)
        print_line("The machine is busy (load %.1f), which can hide a gain.", load);
}

static void print_answer(const bench_question *question, const bench_answer *answer,
                         const verdict *found)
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

static json_t *json_answer(const bench_answer *answer, const verdict *found)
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
    verdict found = judge(question, answer);
    if (output_is_json())
        print_json(json_answer(answer, &found));
    else
        print_answer(question, answer, &found);
    free(found.sentence);
    free(found.check);

    problem why;
    if (plot && !plot_answer(plot, answer, &why))
        return fail_with(&why);
    if (strcmp(found.worth, "unknown") == 0)
        return EXIT_UNTESTED;
    const bench_policy *at_once = &answer->policies[AT_ONCE];
    return is_claimed(answer) && at_once->fate == BENCH_FAILED ? EXIT_WRONG : EXIT_WELL;
}
