/* One plugin file's way of making and destroying sessions, which it does one at a time. */
#ifndef LW_RUNTIME_LOADING_FACTORY_H
#define LW_RUNTIME_LOADING_FACTORY_H

#include "adapters/turnstile.h"
#include "sessions/session.h"

/* Zero makes sessions that have no state. */
typedef struct lw_session_hooks {
    void *(*create)(const void *context);
    const void *context;
    void (*destroy)(void *state);
    int (*enter)(void *state, uint32_t capabilities, void **cookie);
    void (*leave)(void *cookie);
} lw_session_hooks;

typedef struct lw_factory {
    lw_session_hooks hooks;
    lw_turnstile turnstile;
    /* Sessions that ended when the turnstile could not be had. Its occupant destroys them. */
    _Atomic(struct lw_made_session *) leftovers;
} lw_factory;

/* A session with one holder. It holds the factory's image, which the caller holds too. */
lw_status lw_factory_make(lw_factory *factory, lw_session **session);

struct lw_image *lw_session_image(const lw_session *session);

/* For the turnstile's occupant: destroys the leftovers. */
void lw_factory_sweep(lw_factory *factory);

/* The same, and then leaves. Takes the address of a pointer, which may be NULL, so that it can be a
 * variable's LW_CLEANUP. */
void lw_factory_leave(lw_factory *const *entered);

#endif
