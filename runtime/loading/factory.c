#include "runtime/loading/factory.h"

#include "platform/memory.h"
#include "runtime/loading/image.h"

typedef struct lw_made_session {
    lw_session session;
    lw_factory *factory;
    struct lw_made_session *next_leftover;
} lw_made_session;

static void destroy(lw_made_session *made)
{
    void *state = made->session.state;
    lw_factory *factory = made->factory;
    lw_free(made);
    factory->hooks.destroy(state);
}

void lw_factory_sweep(lw_factory *factory)
{
    while (factory->leftovers) {
        lw_made_session *next = atomic_exchange(&factory->leftovers, NULL);
        for (lw_made_session *made; (made = next);) {
            next = made->next_leftover;
            destroy(made);
        }
    }
}

/* A leaver looks for leftovers after it has left, and whoever adds one tries to enter after that.
 * So one of them finds it. */
void lw_factory_leave(lw_factory *const *entered)
{
    lw_factory *factory = *entered;
    for (bool inside = factory != NULL; inside;) {
        lw_factory_sweep(factory);
        lw_turnstile_leave(&factory->turnstile);
        inside = factory->leftovers && lw_turnstile_try(&factory->turnstile);
    }
}

static void destroy_in_turn(lw_made_session *made)
{
    lw_factory *factory = made->factory;
    LW_CLEANUP(lw_factory_leave) lw_factory *entered = NULL;
    if (lw_turnstile_enter(&factory->turnstile) == LW_OK) {
        entered = factory;
        destroy(made);
    } else {
        LW_PUSH(&factory->leftovers, made, next_leftover);
        entered = lw_turnstile_try(&factory->turnstile) ? factory : NULL;
    }
}

lw_image *lw_session_image(const lw_session *session)
{
    return LW_CONTAINER(((const lw_made_session *)session)->factory, lw_image, factory);
}

/* A leftover needs no hold: closing the image sweeps it. */
static void end(lw_session *session)
{
    lw_image *image = lw_session_image(session);
    if (session->state)
        destroy_in_turn((lw_made_session *)session);
    else
        lw_free(session);
    lw_image_release(image, false);
}

lw_status lw_factory_make(lw_factory *factory, lw_session **session)
{
    const lw_session_hooks *hooks = &factory->hooks;
    LW_CLEANUP(lw_factory_leave) lw_factory *entered = NULL;
    void *state = NULL;
    if (hooks->create) {
        lw_status status = lw_turnstile_enter(&factory->turnstile);
        if (status != LW_OK)
            return status;
        entered = factory;
        state = hooks->create(hooks->context);
        if (!state)
            return LW_NO_SESSION;
    }
    lw_made_session *made = lw_allocate(sizeof *made);
    if (!made) {
        if (state)
            hooks->destroy(state);
        return LW_NO_MEMORY;
    }
    *made = (lw_made_session){{state, hooks->enter, hooks->leave, end, 1}, .factory = factory};
    *session = &made->session;
    lw_registry_hold(lw_session_image(*session));
    return LW_OK;
}
