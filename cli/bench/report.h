/* What `laneway bench` prints, writes and draws. */
#ifndef CLI_BENCH_REPORT_H
#define CLI_BENCH_REPORT_H

#include "bench/bench.h"
#include "bench/procedure/procedure.h"
#include "cli/command.h"

#include <jansson.h>

/* tables.c */

void print_suite(const bench_suite *suite, const bench_report *report, bool markdown);

/* verdict.c */

typedef struct bench_verdict {
    const char *worth; /* "yes", "no" or "unknown" */
    double gain;       /* NaN if there is none to report */
    char *sentence;
    char *check; /* the command that tests its safety */
    exit_status status;
} bench_verdict;

/* The caller frees the sentence and the command. */
bench_verdict verdict_on(const bench_question *question, const bench_answer *answer);

/* Against the lane with as many threads or, if that was not measured, with fewer; or NaN. */
double gain_of(const bench_answer *answer, const bench_policy *under, size_t column);

/* answer.c */

/* Prints it as a table or as JSON, and draws it if `plot` names a file. */
exit_status report_answer(const bench_question *question, const bench_answer *answer,
                          const char *plot);

/* json.c: Google Benchmark's format. */

/* {"context", "benchmarks": []} */
json_t *json_benchmarks(void);

/* Adds each repetition of the case, and their median, under the name FAMILY/NAME. */
void json_add_case(json_t *document, const char *family, const bench_samples *samples,
                   const char *name);

/* The same for every case. The samples of each must be together. */
void json_add_cases(json_t *document, const char *family, const bench_samples *samples);

/* Its rows and series, which are Laneway's addition to the format. */
json_t *json_suite(const bench_suite *suite, const bench_report *report);

/* null unless it is finite. */
json_t *json_figure(double value);

/* plot.c */

/* Whether gnuplot runs and the file could be written, which is left as it is. */
bool plot_is_possible(const char *path, problem *why);

/* Draws a grid of calls a second as bars, in SVG. */
bool plot_grid(const char *path, const char *title, const bench_grid *grid, problem *why);

#endif
