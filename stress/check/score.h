/* A schedule of loads, calls and destructions, for a runner to perform. */
#ifndef STRESS_CHECK_SCORE_H
#define STRESS_CHECK_SCORE_H

#include "stress/calls/script.h"
#include "stress/check/pool.h"
#include "stress/check/trial.h"

/* In milliseconds. */
enum { PATIENCE = 1000, LOAD_PATIENCE = 10000 };

#define NO_STEP SIZE_MAX

/* A line of a script. */
typedef struct cue {
    const script *calls;
    size_t line;
} cue;

/* Can be copied. It points into the scripts that its lines came from. */
typedef struct score {
    const script_line *lines[MOST_STEPS];
    size_t line_count;
    size_t text_size;
    step steps[MOST_STEPS];
    size_t count;
} score;

/* Starts with the first VM loaded. */
score *score_create(pool **memory);

/* Each of these is on the VM's own thread. */
void score_load(score *to, unsigned vm);
void score_destroy(score *to, unsigned vm);

/* Adds the set-up calls that the cue needs and this VM has not made; false if there is no room. */
bool score_prepare(score *to, unsigned vm, cue next);

/* The same, and then the call. Gives its step, or NO_STEP. */
size_t score_call(score *to, unsigned vm, cue next);

/* NULL for a load or a destruction. */
const script_line *score_line(const score *of, size_t index);

/* As one word of letters, digits, '_', '.' and '-'. */
char *score_encode(const score *of, pool **memory);

/* `lines` gets the script, which the caller frees. */
bool score_decode(score *to, script *lines, const char *text, problem *why);

#endif
