/* A VM that has made the user's set-up lines, and is ready to repeat the call. */
#ifndef BENCH_PROCEDURE_CALLER_H
#define BENCH_PROCEDURE_CALLER_H

#include "bench/procedure/procedure.h"
#include "stress/calls/call.h"

typedef struct caller {
    scope where;
    call *calls; /* one for each line */
    size_t count;
    const call *measured;
    bool failed;
    problem why;
} caller;

/* Whether or not it succeeds, caller_close releases what it made. */
bool caller_open(caller *self, const bench_question *question, const lw_load_options *options);
void caller_close(caller *self);

/* Records the failure of a call, and gives false. */
bool caller_fail(caller *self, lw_status status);

/* With `fresh`, the arguments are first made again as they were written. */
static inline bool caller_call(caller *self, bool fresh)
{
    const call *made = self->measured;
    lw_status status =
        fresh ? call_make(made) : lw_call(made->proc, made->argc, made->argv, made->result);
    return status == LW_OK || caller_fail(self, status);
}

/* Of the latest call's result and arguments. */
uint64_t caller_digest(const caller *self);

#endif
