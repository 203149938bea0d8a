/* Many actors do everything that a host can, at random, and check what must hold as they go.
 *
 * An actor's choices follow from the seed; how the actors interleave does not. The checks use plain
 * variables wherever the library promises exclusion, so that ThreadSanitizer tests the promise too.
 */
#ifndef TESTS_CHAOS_CHAOS_H
#define TESTS_CHAOS_CHAOS_H

#include "tests/chaos/plugin.h"

#include <laneway/laneway.h>

#include <pthread.h>
#include <setjmp.h>
#include <stdatomic.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

enum { DEEPEST = 8 };

/* What is counted. Those in the second list depend on timing, so a sound run may have none. */
#define CERTAIN_EVENTS(X)                                                                          \
    X(CALLS, "calls")                                                                              \
    X(NESTED, "nested actions")                                                                    \
    X(SIGNALS, "signals")                                                                          \
    X(LANE_WRITES, "writes under the lane")                                                        \
    X(SESSION_WRITES, "writes to sessions")                                                        \
    X(SESSION_WRITES_KEPT, "writes found in sessions")                                             \
    X(SESSIONS_MADE, "sessions made")                                                              \
    X(SESSIONS_DESTROYED, "sessions destroyed")                                                    \
    X(ENTRIES, "sessions entered")                                                                 \
    X(EXITS, "sessions left")                                                                      \
    X(REFUSED_ENTRIES, "entries refused")                                                          \
    X(LOADS, "loads")                                                                              \
    X(ROLLBACKS, "loads rolled back")                                                              \
    X(UNLOADS, "unloads")                                                                          \
    X(VMS_DESTROYED, "VMs destroyed")                                                              \
    X(HOLDS, "holds and gates")                                                                    \
    X(JUMPS, "jumps unwound")                                                                      \
    X(SUSPENSIONS, "suspensions")                                                                  \
    X(THREADS_ENDED, "threads ended early")                                                        \
    X(PARCELS, "values given away")                                                                \
    X(FINALISED, "values finalised")                                                               \
    X(CHORES, "chores run")
#define LIKELY_EVENTS(X)                                                                           \
    X(WAITS_BEGUN, "waits begun")                                                                  \
    X(WAITS_ENDED, "waits ended")                                                                  \
    X(TIMEOUTS, "deadlines passed")                                                                \
    X(SEEN_DIRECT, "bursts that ended direct")                                                     \
    X(SEEN_LOCKED, "bursts that ended locked")

#define EVENT_NAME(name, text) name,
enum event { CERTAIN_EVENTS(EVENT_NAME) LIKELY_EVENTS(EVENT_NAME) EVENT_COUNT };

struct session;

/* A VM, and what its actor knows of it. */
struct machine {
    lw_vm *vm;
    lw_plugin *plugins[LASTING_PLUGINS];
    struct session *sessions[LASTING_PLUGINS];
    lw_value *argument, *result, *receiver;
    lw_value *parcel; /* for another thread to release, while `parcel_is_out` */
    atomic_bool parcel_is_out;
};

/* A call, hold or gate that an actor is inside. The last two have no machine. */
struct level {
    struct machine *machine;
    enum plugin plugin;
    enum procedure procedure;
    bool ran, signalled;
};

/* One thread at a time plays an actor. When it ends early, another takes over with the same VMs. */
struct actor {
    uint64_t random;
    uint64_t quota; /* of CALLS */
    uint64_t tally[EVENT_COUNT];
    struct machine *machines;
    size_t machine_count;
    pthread_t thread;

    struct level levels[DEEPEST];
    size_t depth;
    size_t suspended; /* how many of the levels are */
    jmp_buf *handler; /* the innermost that a procedure may jump to; or NULL */

    struct session *current[PLUGIN_COUNT];
    struct session *cookies[2 * DEEPEST]; /* that have been given out, and not come back */
    size_t cookie_count;
    struct session *newest[PLUGIN_COUNT];
    bool refuse_entry;
    enum plugin refuse_session; /* PLUGIN_COUNT for none */
};

extern _Thread_local struct actor *me;

/* Set between rounds. The checks are stricter in a round that has no deadlines. */
extern bool round_has_deadlines;

#define CHECK(condition) ((condition) ? (void)0 : fail_check(#condition, __FILE__, __LINE__))
_Noreturn void fail_check(const char *condition, const char *file, int line);

/* actor.c */

uint64_t roll(uint64_t sides);

/* Plays the actor on new threads until it has met its quota. */
void start_actor(struct actor *actor);
void finish_actors(struct actor *actors, size_t count);

/* Does one thing, inside whatever this thread is already in. */
void act(void);

/* machine.c */

void open_machine(struct machine *machine);
void close_machine(struct machine *machine);

/* False if the deadline passed. Any other failure fails the test. */
bool in_time(lw_status status);

bool load_plugin(struct machine *machine, enum plugin plugin);
void fail_to_load(struct machine *machine);

/* Swaps a value of this machine's for another actor's, and releases that. NULL only takes. */
void trade_parcel(struct machine *machine);

/* witness.c */

/* What the lane's holders have added up between them. */
extern uint64_t lane_total;

void write_under_lane(void);
void check_lane_was_kept(void);
void write_to_session(const struct machine *machine, enum plugin plugin);

#endif
