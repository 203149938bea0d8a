/* laneway bench: what each policy costs. */
#include "bench/machine.h"
#include "cli/bench/report.h"
#include "cli/hosting.h"
#include "cli/memory.h"
#include "cli/options.h"
#include "cli/print/output.h"
#include "cli/print/progress.h"
#include "stress/text/text.h"

#include <stdlib.h>
#include <string.h>

enum { USUAL_SECONDS = 4, USUAL_ROUNDS = 5, MOST_THREADS = 1000 };

typedef struct request {
    words operands;
    const char *plot;
    size_t repetitions;
    double scale;
    /* For the suites. */
    words suites;
    bool markdown;
    /* For a plugin. */
    size_t threads;
    double seconds;
    written_calls written;
    declarations declared;
} request;

static exit_status fail_to_measure(const problem *why)
{
    exit_status status = fail_with(why);
    if (why->kind == PROBLEM_PLUGIN)
        return EXIT_UNTESTED;
    return why->status == LW_SIGNAL ? EXIT_WRONG : status;
}

static bool is_among(const char *name, words names)
{
    for (size_t i = 0; i < names.count; i++)
        if (strcmp(name, names.items[i]) == 0)
            return true;
    return false;
}

static bool is_chosen(const bench_suite *suite, const request *asked)
{
    if (asked->suites.count == 0)
        return !suite->on_request;
    return is_among(suite->name, asked->suites) || is_among("all", asked->suites) ||
           (asked->plot && suite->chart);
}

static bool check_suites(words names, problem *why)
{
    for (size_t i = 0; i < names.count; i++) {
        const bench_suite *suite = bench_suites;
        while (suite->name && strcmp(suite->name, names.items[i]) != 0)
            suite++;
        if (suite->name || strcmp(names.items[i], "all") == 0)
            continue;
        problem_set(why, PROBLEM_USAGE, "there is no suite called '%s'; choose from",
                    names.items[i]);
        for (suite = bench_suites; suite->name; suite++)
            problem_append(why, " %s,", suite->name);
        return problem_append(why, " or all");
    }
    return true;
}

/* Prints the suite's report now, or adds it to the document. */
static exit_status run_suite(const bench_suite *suite, const request *asked, json_t *document)
{
    bench_report *report = allocated(calloc(1, sizeof *report));
    progress_show("measuring: %s", suite->name);
    suite->run(&(bench_settings){asked->scale, (int)asked->repetitions}, report);
    progress_end();
    if (!report->failed && document) {
        json_add_cases(document, suite->name, &report->samples);
        json_array_append_new(json_object_get(document, "suites"), json_suite(suite, report));
    } else if (!report->failed) {
        print_suite(suite, report, asked->markdown);
    }
    if (!report->failed && asked->plot && suite->chart)
        report->failed = !plot_grid(asked->plot, suite->chart, report->grids, &report->why);
    exit_status status = report->failed ? fail_to_measure(&report->why) : EXIT_WELL;
    free(report->samples.items);
    free(report);
    return status;
}

static exit_status run_suites(const request *asked)
{
    problem why;
    if (!check_suites(asked->suites, &why))
        return fail_with(&why);
    json_t *document = output_is_json() ? json_benchmarks() : NULL;
    if (document)
        json_object_set_new(document, "suites", json_array());
    exit_status status = EXIT_WELL;
    for (const bench_suite *suite = bench_suites; suite->name && status == EXIT_WELL; suite++)
        if (is_chosen(suite, asked))
            status = run_suite(suite, asked, document);
    if (document && status == EXIT_WELL)
        print_json(document);
    else
        json_decref(document);
    return status;
}

/* Adds NAME ARG... to the script. An argument is text unless it is $ and a result's name. */
static bool add_operands(script *calls, words line, problem *why)
{
    char *text;
    size_t size;
    FILE *out = allocated(open_memstream(&text, &size));
    fputs("''", out); /* a quoted name is never the keyword `setup` */
    for (size_t i = 0; i < line.count; i++) {
        const char *word = line.items[i];
        if (i > 0 && *word == '$' && script_find(calls, word + 1) != NO_LINE)
            fputs(word, out);
        else
            word_write(out, word);
        fputc(' ', out);
    }
    bool added = script_add(calls, allocated(text_finish(out, &text)), NULL, why);
    free(text);
    return added;
}

static bool choose_line(bench_question *question, words line, problem *why)
{
    script *calls = &question->calls;
    question->line = calls->count;
    if (line.count > 0)
        return add_operands(calls, line, why);
    size_t candidates = 0;
    for (size_t i = 0; i < calls->count; i++) {
        if (!calls->lines[i].setup) {
            question->line = i;
            candidates++;
        }
    }
    return candidates == 1 ||
           problem_set(why, PROBLEM_USAGE, "name one of the plugin's procedures after it%s",
                       candidates ? ", since one call is measured at a time" : "; see --help");
}

static bool watch(const char *policy, size_t threads)
{
    progress_show("measuring: %s, %zu thread%s", policy, threads, plural(threads));
    return !progress_interrupted();
}

static exit_status ask(const bench_question *question, const char *plot)
{
    const char *overrides = getenv("LANEWAY_POLICY");
    if (overrides && *overrides)
        remark("LANEWAY_POLICY is ignored here, since each policy is tried in turn");
    bench_answer *answer = allocated(calloc(1, sizeof *answer));
    problem why;
    progress_begin();
    bool answered = bench_ask(question, answer, &why);
    progress_end();
    exit_status status = answered ? report_answer(question, answer, plot) : fail_to_measure(&why);
    free(answer->samples.items);
    free(answer);
    return status;
}

static exit_status run_procedure(const request *asked, const lw_load_options *options)
{
    size_t processors = usable_processors();
    processors = processors < 2 ? 2 : processors < MOST_THREADS ? processors : MOST_THREADS;
    bench_question question = {
        .path = asked->operands.items[0],
        .options = *options,
        .declared = asked->declared,
        .threads = asked->threads ? asked->threads : processors,
        .seconds = (asked->seconds > 0 ? asked->seconds : USUAL_SECONDS) * asked->scale,
        .rounds = asked->repetitions ? asked->repetitions : USUAL_ROUNDS,
        .watch = watch,
    };
    words line = {asked->operands.items + 1, asked->operands.count - 1};
    problem why;
    bool ready =
        gather_calls(&asked->written, &question.calls, &why) && choose_line(&question, line, &why);
    exit_status status = ready ? ask(&question, asked->plot) : fail_with(&why);
    script_free(&question.calls);
    return status;
}

static exit_status run(const request *asked, lw_load_options *options)
{
    problem why;
    if (!gather_declarations(&asked->declared, options, &why))
        return fail_with(&why);
    bool has_plugin = asked->operands.count > 0;
    if (has_plugin && (asked->suites.count > 0 || asked->markdown))
        return fail(PROBLEM_USAGE, "--suite and --markdown are for the built-in suites");
    if (!has_plugin && (asked->threads || asked->seconds > 0 || options->declarations ||
                        asked->written.files.count || asked->written.lines.count))
        return fail(PROBLEM_USAGE, "--threads, --seconds, --declare and --call need PLUGIN NAME");
    if (asked->markdown && output_is_json())
        return fail(PROBLEM_USAGE, "choose one of --markdown and --json");
    if (asked->plot && !plot_is_possible(asked->plot, &why))
        return fail_with(&why);
    return has_plugin ? run_procedure(asked, options) : run_suites(asked);
}

exit_status command_bench(int argc, char **argv)
{
    request asked = {.scale = 1};
    const option_spec options[] = {
        {"threads", "N", "go up to N threads (default: the processors)", .count = &asked.threads,
         .most = MOST_THREADS},
        {"seconds", "S", "measure the call for about this long (default 4)", .real = &asked.seconds,
         .most = 100000},
        {"call", "'NAME ARG...'", "a set-up line, as for stress; repeat for more",
         .list = &asked.written.lines},
        {"calls", "FILE", "a file of them", .list = &asked.written.files},
        DECLARE_OPTIONS(&asked.declared),
        {"plot", "FILE", "also draw a chart, as SVG, with gnuplot", .text = &asked.plot},
        {"suite", "NAME", "run this suite, or all; repeat for more", .list = &asked.suites},
        {"markdown", NULL, "print the suites' tables as Markdown", .flag = &asked.markdown},
        {"repetitions", "N", "take each median over N runs", .count = &asked.repetitions,
         .most = 1000},
        {"scale", "X", "make each run X times as long", .real = &asked.scale, .most = 100},
        {0},
    };
    const syntax rules = {
        .operands = "[PLUGIN NAME [ARG...]]",
        .description =
            "Measures the call under each policy, from one thread to many, and says whether\n"
            "marking it reentrant is worth it. The call is made for real, perhaps millions\n"
            "of times, and from several threads at once even if it claims nothing.\n"
            "With no PLUGIN, measures Laneway against a bare call and two mutexes, in under\n"
            "a minute: the suites calls, lane, mixed, rare, loads, policies and declared.\n"
            "The suites interfaces, objects, values and hosts run only on request. A missed\n"
            "goal does not change the exit status.\n",
        .options = options,
    };
    lw_load_options loading = {0};
    exit_status status;
    if (options_parse(&rules, argc, argv, &asked.operands, &status))
        status = run(&asked, &loading);
    release_declarations(&asked.declared, &loading);
    free(asked.suites.items);
    release_calls(&asked.written);
    return status;
}
