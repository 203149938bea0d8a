/* A call given as words, made ready to run in one VM:
 *
 *     call sum;
 *     if (call_bind(&sum, &where, name_and_arguments, &why))
 *         status = call_make(&sum);
 *     call_release(&sum);
 */
#ifndef STRESS_CALLS_CALL_H
#define STRESS_CALLS_CALL_H

#include "stress/calls/scope.h"
#include "stress/calls/script.h"

typedef struct call {
    lw_proc *proc;
    size_t argc;
    lw_value **argv;  /* what the procedure works on */
    lw_value **given; /* the arguments as written, which it never sees; NULL for a named result */
    lw_value *result;
} call;

/* Finds the procedure that the first word names, and parses the rest by its declared types.
 * Whether or not it succeeds, call_release frees what it made. */
bool call_bind(call *bound, const scope *where, words line, problem *why);

/* The same where some words stand for results. `sources` is as in script_line, and indexes
 * `earlier`. */
bool call_bind_sources(call *bound, const scope *where, words line, const size_t *sources,
                       const call *earlier, problem *why);

/* The same for a script's line. `bound` has a call for each line, of which this fills the one at
 * `index`. The lines whose results it names must be bound already; it works on those very values.
 */
bool call_bind_line(call *bound, const scope *where, const script *calls, size_t index,
                    problem *why);

/* Must come before the scope is closed. */
void call_release(call *bound);

/* Makes the call with the arguments as they were written, whatever earlier calls did to them. */
lw_status call_make(const call *bound);

/* The parameter that takes argument `index`. */
const lw_parameter *call_parameter(const call *bound, size_t index);

/* Whether the latest call changed that argument; never so for a named result. */
bool call_changed(const call *bound, size_t index);

/* Mixes in what the latest call left in the arguments as written, and perhaps its result. */
uint64_t call_digest(uint64_t digest, const call *bound, bool with_result);

/* Where to find what a name for the call's result stands for. A C function that returns only a
 * status, and fills in a pointer or a struct that was left blank, gives that. `type` may be NULL.
 */
lw_value **call_product(call *bound, lw_type *type);

#endif
