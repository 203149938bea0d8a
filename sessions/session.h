/* A session: the state that a plugin keeps for one VM. */
#ifndef LW_SESSIONS_SESSION_H
#define LW_SESSIONS_SESSION_H

#include "platform/compiler.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The capability that `enter` is told of: session-affine. */
enum { LW_SESSION_CAPABILITIES = 2 };

typedef struct lw_session {
    void *state;
    int (*enter)(void *state, uint32_t capabilities, void **cookie);
    void (*leave)(void *cookie);
    void (*end)(struct lw_session *session); /* once the last holder has let go */
    /* The plugin, and each payload whose hooks may need the state or the code. Copies of a payload
     * can reach other VMs, and so other threads. */
    atomic_size_t holders;
} lw_session;

LW_INLINE bool lw_session_enter(const lw_session *session, void **cookie)
{
    *cookie = NULL;
    return session->enter(session->state, LW_SESSION_CAPABILITIES, cookie) == 0;
}

/* These three take NULL. */
static inline lw_session *lw_session_hold(lw_session *session)
{
    if (session)
        atomic_fetch_add_explicit(&session->holders, 1, memory_order_relaxed);
    return session;
}

/* Lets go, unless this is the last holder; and says which. */
static inline bool lw_session_release_unless_last(lw_session *session)
{
    size_t holders = session ? atomic_load_explicit(&session->holders, memory_order_relaxed) : 0;
    while (holders > 1 && !atomic_compare_exchange_weak(&session->holders, &holders, holders - 1))
        continue;
    return holders != 1;
}

static inline void lw_session_release(lw_session *session)
{
    /* acq_rel: every holder's use of the state comes before its end. */
    if (session && atomic_fetch_sub_explicit(&session->holders, 1, memory_order_acq_rel) == 1)
        session->end(session);
}

#endif
