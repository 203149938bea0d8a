/* A spell's calls, in the process that has been made for it. */
#ifndef BENCH_PROCEDURE_WORKSHOP_H
#define BENCH_PROCEDURE_WORKSHOP_H

#include "bench/procedure/spell.h"

/* Fills in all of `result` but its fate. */
bench_fate workshop_run(const spell_plan *plan, const lw_load_options *options, spell *result);

/* About how long the spell takes beyond its `seconds`, if its calls run `abreast` at a time. */
double spell_overhead(const spell_plan *plan, size_t abreast);

#endif
