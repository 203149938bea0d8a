/* The floor: the benchmark's `add`, called through a bare function pointer, in a copy of the plugin
 * that has been given the least helpers that would work. */
#ifndef BENCH_SUITES_FLOOR_H
#define BENCH_SUITES_FLOOR_H

#include "bench/shim.h"

bench_case bare_call;

/* The same, from a function that does nothing else: the least that any library could add. */
bench_case wrapped_bare_call;

/* The same, between the plugin's two session hooks. */
bench_case bare_call_with_hooks;

#endif
