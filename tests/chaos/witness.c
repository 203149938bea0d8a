/* The checks that run inside plugin code: exclusion, session identity and cookies. */
#include "tests/chaos/chaos.h"

#include <sched.h>
#include <stdlib.h>

struct session {
    enum plugin plugin;
    unsigned entries; /* not yet left */
    uint64_t writes;
};

uint64_t lane_total;

static const struct actor *volatile lane_holder;
static const struct actor *volatile factory_users[PLUGIN_COUNT];

/* Now and then gives others the processor, so that they arrive in the middle of something. */
static void dawdle(uint64_t odds)
{
    if (roll(odds) == 0)
        sched_yield();
}

void write_under_lane(void)
{
    lane_holder = me;
    uint64_t total = lane_total;
    dawdle(4096);
    lane_total = total + 1;
    me->tally[LANE_WRITES]++;
    check_lane_was_kept();
}

void check_lane_was_kept(void)
{
    CHECK(lane_holder == me);
}

void write_to_session(const struct machine *machine, enum plugin plugin)
{
    struct session *session = me->current[plugin];
    CHECK(session && session == machine->sessions[plugin] && session->plugin == plugin);
    session->writes++;
    me->tally[SESSION_WRITES]++;
}

void chaos_initialise(enum plugin plugin)
{
    if (plugin == PLAIN || plugin == PASSING)
        write_under_lane();
}

static void use_factory(enum plugin plugin)
{
    factory_users[plugin] = me;
    dawdle(32);
    CHECK(factory_users[plugin] == me);
}

void *chaos_create(enum plugin plugin)
{
    use_factory(plugin);
    if (plugin == me->refuse_session)
        return NULL;
    struct session *session = malloc(sizeof *session);
    CHECK(session);
    *session = (struct session){.plugin = plugin};
    me->newest[plugin] = session;
    me->tally[SESSIONS_MADE]++;
    return session;
}

void chaos_destroy(void *state)
{
    struct session *session = state;
    use_factory(session->plugin);
    CHECK(session->entries == 0);
    me->tally[SESSION_WRITES_KEPT] += session->writes;
    me->tally[SESSIONS_DESTROYED]++;
    free(session);
}

int chaos_enter(void *state, void **cookie)
{
    if (me->refuse_entry)
        return 1;
    struct session *session = state;
    CHECK(me->cookie_count < COUNT(me->cookies));
    *cookie = me->cookies[me->cookie_count++] = me->current[session->plugin];
    me->current[session->plugin] = session;
    session->entries++;
    me->tally[ENTRIES]++;
    return 0;
}

void chaos_leave(enum plugin plugin, void *cookie)
{
    CHECK(me->cookie_count > 0 && me->cookies[--me->cookie_count] == cookie);
    CHECK(me->current[plugin] && me->current[plugin]->entries-- > 0);
    me->current[plugin] = cookie;
    me->tally[EXITS]++;
}
