/* Cases that repeat one call from one thread. */
#ifndef BENCH_SUITES_CALLS_H
#define BENCH_SUITES_CALLS_H

#include "bench/bench.h"
#include "bench/shim.h"
#include "bench/suites/fixture.h"

/* A thread keeps large blocks for reuse only once it has needed them a few times. */
enum { WARMING_CALLS = 4 };

typedef void preparation(fixture *opened, size_t size);

typedef struct call_case {
    const char *name;
    const char *procedure;
    size_t argc;
    preparation *prepare; /* or NULL */
    size_t size;
    lw_status expected;
    const char *reference; /* another case; or NULL */
    double goal;           /* for the ratio to that; or 0 */
    bench_case *run;       /* if it is not time_calls */
    const placement *from; /* if it is not a shipped plugin, as it is declared */
} call_case;

/* Its argument is a call_case. */
bench_case time_calls;

/* Runs the cases side by side, and adds a row for each. */
void measure_calls(const call_case *cases, size_t count, const bench_settings *settings,
                   bench_report *report);

/* These fill the first argument: with bytes, with ints, or with an object whose method calls the
 * procedure again until it is `size` levels deep, where a grumbler raises a signal. */
preparation give_text, give_array, give_visitor, give_grumbler;

#endif
