#include "sessions/session.h"

#include <stdlib.h>

void lw_factory_init(lw_factory *factory)
{
    pthread_mutexattr_t recursive;
    pthread_mutexattr_init(&recursive);
    pthread_mutexattr_settype(&recursive, PTHREAD_MUTEX_RECURSIVE);
    pthread_mutex_init(&factory->one_at_a_time, &recursive);
    pthread_mutexattr_destroy(&recursive);
}

void lw_factory_destroy(lw_factory *factory)
{
    pthread_mutex_destroy(&factory->one_at_a_time);
}

lw_status lw_session_create(lw_factory *factory, lw_session **session)
{
    *session = NULL;
    if (!factory->create)
        return LW_OK;
    lw_session *created = malloc(sizeof *created);
    if (!created)
        return LW_NO_MEMORY;

    pthread_mutex_lock(&factory->one_at_a_time);
    void *state = factory->create(factory->context);
    pthread_mutex_unlock(&factory->one_at_a_time);
    if (!state) {
        free(created);
        return LW_NO_SESSION;
    }
    *created = (lw_session){state, factory->enter, factory->leave, factory, .holders = 1};
    *session = created;
    return LW_OK;
}

lw_session *lw_session_hold(lw_session *session)
{
    if (session)
        atomic_fetch_add_explicit(&session->holders, 1, memory_order_relaxed);
    return session;
}

void lw_session_release(lw_session *session)
{
    /* acq_rel: every holder's use of the state comes before its destruction. */
    if (!session || atomic_fetch_sub_explicit(&session->holders, 1, memory_order_acq_rel) > 1)
        return;
    lw_factory *factory = session->factory;
    pthread_mutex_lock(&factory->one_at_a_time);
    factory->destroy(session->state);
    pthread_mutex_unlock(&factory->one_at_a_time);
    free(session);
}
