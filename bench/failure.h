/* The first failure of any case in this process. Any thread may use these. */
#ifndef BENCH_FAILURE_H
#define BENCH_FAILURE_H

#include "stress/text/problem.h"

void case_failed(const problem *why);

/* If one has, `why` is the first failure. */
bool any_case_failed(problem *why);

#endif
