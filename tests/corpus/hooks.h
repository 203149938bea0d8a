/* Correct session hooks, so that a plugin of the corpus spells out only those that it is about. */
#ifndef TESTS_CORPUS_HOOKS_H
#define TESTS_CORPUS_HOOKS_H

#include <rxpa/crexxpa.h>

#include <stdlib.h>

static __thread void *current;

static inline int enter(void *session, RXPA_UNUSED uint32_t capabilities, void **previous)
{
    *previous = current;
    current = session;
    return 0;
}

static inline void leave(void *previous)
{
    current = previous;
}

static inline uint32_t session_affine(RXPA_UNUSED const char *name)
{
    return RXPA_PROCEDURE_CAP_SESSION_AFFINE;
}

/* The simplest session: one number, which `free` destroys. */
static inline void *create_number(void)
{
    return calloc(1, sizeof(rxinteger));
}

static inline rxinteger *session_number(void)
{
    return (rxinteger *)current;
}

#endif
