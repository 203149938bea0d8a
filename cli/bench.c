/* laneway bench: what each policy costs. */
#include "bench/bench.h"
#include "cli/json.h"
#include "cli/options.h"
#include "cli/output.h"
#include "cli/table.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void add_amount(table *rows, double value, const char *unit)
{
    int decimals = value < 10 ? 2 : value < 1000 ? 1 : 0;
    table_cell(rows, "%.*f %-3s", decimals, value, unit);
}

static void add_goal(table *rows, const bench_row *row)
{
    if (row->bound == BENCH_NO_GOAL)
        table_cell(rows, "%s", "");
    else
        table_cell(rows, "%s %g: %s", row->bound == BENCH_AT_MOST ? "at most" : "at least",
                   row->goal, bench_row_meets_goal(row) ? "met" : "MISSED");
}

static void print_rows(const char *title, const bench_report *report)
{
    table rows = {.alignments = "lrlrrl"};
    table_headings(&rows, (const char *[]){"CASE", "MEDIAN    ", "AGAINST", "", "RATIO", "GOAL"});
    for (const bench_row *row = report->rows; row < report->rows + report->count; row++) {
        table_cell(&rows, "%s", row->subject);
        add_amount(&rows, row->value, row->unit);
        table_cell(&rows, "%s", row->reference);
        if (row->reference[0]) {
            add_amount(&rows, row->reference_value, row->unit);
            table_cell(&rows, "%.2f", bench_row_figure(row));
        } else {
            table_cell(&rows, "%s", "");
            table_cell(&rows, "%s", "");
        }
        add_goal(&rows, row);
    }
    print_line("%s", title);
    table_print(&rows);
    print_line("%s", "");
    fflush(output());
}

static json_t *json_row(const bench_row *row)
{
    json_t *object =
        json_pack("{ss sf ss}", "case", row->subject, "median", row->value, "unit", row->unit);
    if (row->reference[0])
        json_object_set_new(object, "against",
                            json_pack("{ss sf sf}", "case", row->reference, "median",
                                      row->reference_value, "ratio", bench_row_figure(row)));
    if (row->bound != BENCH_NO_GOAL)
        json_object_set_new(object, "goal",
                            json_pack("{sf sb}",
                                      row->bound == BENCH_AT_MOST ? "at_most" : "at_least",
                                      row->goal, "met", bench_row_meets_goal(row)));
    return object;
}

/* Prints the report now, or adds it to `suites` for later. */
static exit_status publish(const char *name, const char *title, const bench_report *report,
                           json_t *suites)
{
    if (report->failed) {
        exit_status status = fail_with(&report->why);
        if (report->why.kind == PROBLEM_PLUGIN)
            return EXIT_UNTESTED;
        return report->why.status == LW_SIGNAL ? EXIT_WRONG : status;
    }
    if (!output_is_json()) {
        print_rows(title, report);
        return EXIT_WELL;
    }
    json_t *rows = json_array();
    for (size_t i = 0; i < report->count; i++)
        json_array_append_new(rows, json_row(&report->rows[i]));
    json_array_append_new(suites, json_pack("{so so}", "name", json_text(name), "rows", rows));
    return EXIT_WELL;
}

static bool is_among(const char *name, words names)
{
    for (size_t i = 0; i < names.count; i++)
        if (strcmp(name, names.items[i]) == 0)
            return true;
    return false;
}

static exit_status run_suites(const bench_settings *settings, words chosen, json_t *suites)
{
    for (size_t i = 0; i < chosen.count; i++) {
        const bench_suite *suite = bench_suites;
        while (suite->name && strcmp(suite->name, chosen.items[i]) != 0)
            suite++;
        if (!suite->name)
            return fail(PROBLEM_USAGE, "there is no suite called '%s'; see --help",
                        chosen.items[i]);
    }
    exit_status status = EXIT_WELL;
    for (const bench_suite *suite = bench_suites; suite->name && status == EXIT_WELL; suite++) {
        if (chosen.count && !is_among(suite->name, chosen))
            continue;
        if (isatty(STDERR_FILENO))
            fprintf(stderr, "measuring: %s...\r", suite->name);
        bench_report report = {0};
        suite->run(settings, &report);
        if (isatty(STDERR_FILENO))
            fputs("\033[K", stderr);
        status = publish(suite->name, suite->title, &report, suites);
    }
    return status;
}

static exit_status run_procedure(const bench_settings *settings, words operands, size_t threads,
                                 json_t *suites)
{
    bench_report report = {0};
    words line = {operands.items + 1, operands.count - 1};
    bench_procedure(settings, operands.items[0], line, threads, &report);
    return publish(line.items[0], line.items[0], &report, suites);
}

static exit_status run(const bench_settings *settings, words operands, words chosen, size_t threads)
{
    if (operands.count == 1)
        return fail(PROBLEM_USAGE, "name one of the plugin's procedures after it; see --help");
    if (operands.count ? chosen.count > 0 : threads > 0)
        return fail(PROBLEM_USAGE, "--suite is for the built-in suites, --threads for PLUGIN NAME");
    if (threads == 0)
        threads = (size_t)sysconf(_SC_NPROCESSORS_ONLN);

    json_t *suites = json_array();
    exit_status status = operands.count ? run_procedure(settings, operands, threads, suites)
                                        : run_suites(settings, chosen, suites);
    if (status == EXIT_WELL && output_is_json())
        print_json(json_pack("{sO}", "suites", suites));
    json_decref(suites);
    return status;
}

exit_status command_bench(int argc, char **argv)
{
    words chosen = {0};
    size_t threads = 0;
    size_t repetitions = 0;
    double scale = 1;
    const syntax rules = {
        .operands = "[PLUGIN NAME [ARG...]]",
        .description =
            "Measures Laneway against a bare call, a pthread mutex and nsync's mutex, side\n"
            "by side; that takes about half a minute. With PLUGIN NAME, measures that call\n"
            "under each policy instead. A missed goal does not change the exit status.\n",
        .options =
            (option_spec[]){
                {"suite", "NAME", "only calls, lane, mixed, rare or loads; may be repeated",
                 .list = &chosen},
                {"threads", "N", "for PLUGIN NAME (default: the processors)", .count = &threads,
                 .most = 1000},
                {"repetitions", "N", "take each median over N runs", .count = &repetitions,
                 .most = 1000},
                {"scale", "X", "make each run X times as long", .seconds = &scale, .most = 100},
                {0},
            },
    };
    words operands;
    exit_status status;
    if (options_parse(&rules, argc, argv, &operands, &status))
        status = run(&(bench_settings){scale, (int)repetitions}, operands, chosen, threads);
    free(chosen.items);
    return status;
}
