/* What the user's own call costs under each policy, from one thread to many. */
#ifndef BENCH_PROCEDURE_PROCEDURE_H
#define BENCH_PROCEDURE_PROCEDURE_H

#include "bench/report.h"
#include "bench/waits.h"
#include "stress/calls/declarations.h"
#include "stress/calls/script.h"

#include <laneway/plugin.h>

typedef struct bench_question {
    char *path;
    lw_load_options options; /* all but the policy */
    declarations declared;   /* as they were given */
    script calls;
    size_t line;    /* the one to measure */
    size_t threads; /* the most */
    double seconds; /* to aim for, in all */
    size_t rounds;
    /* Told of each measurement before it is made. Gives false to have no more made. */
    bool (*watch)(const char *policy, size_t threads);
} bench_question;

/* One policy, with one number of threads. */
typedef struct bench_cost {
    size_t threads;
    char name[64]; /* of its samples */
    double ns;     /* a call, over all the threads; NaN unless it was measured and went right */
    bench_waits waits;
    uint64_t compared;    /* outcomes, with the first call's */
    uint64_t differences; /* among those */
} bench_cost;

typedef enum bench_fate {
    BENCH_WORKED,
    BENCH_REFUSED, /* the library would not run the procedure under that policy */
    BENCH_FAILED   /* it crashed, hung, signalled or gave wrong results */
} bench_fate;

typedef struct bench_policy {
    lw_policy policy;
    const char *name;
    bench_cost costs[MOST_COLUMNS]; /* with 1, 2, 4 and so on, up to the most threads */
    bench_fate fate;
    size_t failed_with; /* that many threads */
    problem why;
} bench_policy;

enum { ON_THE_LANE, ON_ITS_OWN_LANE, AT_ONCE, IN_COPIES, POLICIES_TRIED };

/* What the first calls show, with one thread and no override. */
typedef struct bench_procedure {
    char name[1024];
    lw_declaration declared;
    double opening_ns; /* to make a VM ready */
    double first_ns;
    double later_ns;
    double digest_ns;
    uint64_t digest;    /* of the first call's outcome */
    bool varies;        /* outcomes differ even on the lane, so they cannot be compared */
    bool spoils_itself; /* the call changes its arguments, so each gets fresh ones */
} bench_procedure;

typedef struct bench_answer {
    bench_procedure procedure;
    bench_policy policies[POLICIES_TRIED];
    size_t width; /* of each one's costs */
    bench_samples samples;
} bench_answer;

/* `answer` starts as {0}, and the caller frees its samples. Gives false if the call cannot be made
 * even by one thread. */
bool bench_ask(const bench_question *question, bench_answer *answer, problem *why);

#endif
