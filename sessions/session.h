/* Sessions: the state that a plugin keeps for one VM. */
#ifndef LW_SESSIONS_SESSION_H
#define LW_SESSIONS_SESSION_H

#include "sessions/compiler.h"

#include <laneway/status.h>

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* The capability that `enter` is told of: session-affine. */
enum { LW_SESSION_CAPABILITIES = 2 };

/* One plugin file's way of making sessions. */
typedef struct lw_factory {
    void *(*create)(const void *context); /* NULL if it makes none */
    const void *context;
    void (*destroy)(void *state);
    int (*enter)(void *state, uint32_t capabilities, void **cookie);
    void (*leave)(void *cookie);
    pthread_mutex_t one_at_a_time; /* around create and destroy; recursive, for nested loads */
} lw_factory;

typedef struct lw_session {
    void *state;
    int (*enter)(void *state, uint32_t capabilities, void **cookie);
    void (*leave)(void *cookie);
    lw_factory *factory;
    /* The plugin, and each payload whose finaliser may need the state. Copies of a payload can
     * reach other VMs, and so other threads. */
    atomic_size_t holders;
} lw_session;

/* Prepares a zeroed factory, whose hooks the caller then fills in. */
void lw_factory_init(lw_factory *factory);
void lw_factory_destroy(lw_factory *factory);

/* A session with one holder; NULL, with LW_OK, if the factory makes none. */
lw_status lw_session_create(lw_factory *factory, lw_session **session);

/* Both take NULL. The last holder to let go destroys the session. */
lw_session *lw_session_hold(lw_session *session);
void lw_session_release(lw_session *session);

LW_INLINE bool lw_session_enter(const lw_session *session, void **cookie)
{
    *cookie = NULL;
    return session->enter(session->state, LW_SESSION_CAPABILITIES, cookie) == 0;
}

#endif
