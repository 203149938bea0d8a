/* What the checker knows of the C library's functions. */
#ifndef STRESS_CHECK_FUNCTIONS_H
#define STRESS_CHECK_FUNCTIONS_H

#include "stress/check/trace.h"

typedef enum role {
    ROLE_NONE,
    ROLE_USES,    /* hidden state */
    ROLE_CHANGES, /* hidden state */
    ROLE_SETS,    /* changes it, unless the second argument is NULL */
    ROLE_FILLS,   /* changes it, if the argument `place` is NULL */
    ROLE_COPIES,  /* reads no more than it was asked to */
    ROLE_GIVES,   /* what it allocates is the caller's */
    ROLE_FLAG,    /* its first argument is a word for synchronisation */
    ROLE_STEPS,   /* changes the object that is its first argument, and takes no lock */
    ROLE_CLOCK,
    ROLE_LOADS,
    /* These give 0 for success, and what they do to their objects is their own affair. */
    ROLE_LOCKS,
    ROLE_LOCKS_SHARED,
    ROLE_UNLOCKS,
    ROLE_WAITS, /* on a condition, with the mutex second */
    ROLE_WAKES,
    ROLE_MEETS,
    ROLE_JOINS
} role;

typedef struct known_function {
    role role;
    hidden_state state;
    unsigned place;
} known_function;

known_function function_named(const char *name);

/* Whether glibc's manual calls the function MT-Unsafe, for some arguments at least. */
bool is_labelled_unsafe(const char *name);

/* Whether the file is one of the C and C++ libraries. */
bool is_runtime_library(const char *path);

#endif
