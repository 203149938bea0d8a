/* Gates: Laneway's policies for a VM that has its own values and calling convention.
 *
 *     if (lw_gate_enter(gate) == LW_OK) {
 *         answer = function(arguments);
 *         lw_gate_leave(gate);
 *     }
 *
 * Gates nest with each other and with lw_call, and legacy gates share the lane with plugins. */
#ifndef LANEWAY_GATE_H
#define LANEWAY_GATE_H

#include <laneway/policy.h>
#include <laneway/status.h>

#include <stddef.h>
#include <stdint.h>

typedef struct lw_gate lw_gate;

/* The hooks come as a pair. LW_SESSION needs them; on a lane, they run inside it. LW_PRIVATE is not
 * for gates. */
typedef struct lw_gate_options {
    size_t size;
    lw_policy policy;
    void *session; /* the host's own, and must outlive the gate */
    /* Makes `session` current, stores what was current in `cookie` and returns 0; or refuses.
     * `capabilities` is always 2, which lets an RXPA plugin's hook serve here. */
    int (*enter)(void *session, uint32_t capabilities, void **cookie);
    void (*leave)(void *cookie);
    const char *name; /* for statistics and errors; copied; may be NULL */
    const char *lane; /* with LW_NAMED_LANE, its name: letters, digits and `._-`, in any case */
} lw_gate_options;

LW_BEGIN_DECLS

/* Creates a gate. NULL options mean a legacy gate with no session. [any thread] */
LW_API lw_status lw_gate_create(const lw_gate_options *options, lw_gate **gate);

/* Frees a gate that no thread is inside. [any thread] */
LW_API void lw_gate_destroy(lw_gate *gate);

/* Takes the gate's lane if it has one, then enters its session if it has one. On failure nothing
 * is held. Threads may share a gate as far as its session allows. [any thread] [may wait] */
LW_API lw_status lw_gate_enter(lw_gate *gate);

/* Undoes this thread's latest lw_gate_enter; LW_MISUSE, and no change, if that was not of `gate`.
 * Leaving the outermost gate runs the finalisers that were put off. [any thread] [may wait] */
LW_API lw_status lw_gate_leave(lw_gate *gate);

/* Holds the process-wide lane across several calls, which then wait for nobody. A hold nests as a
 * gate does. [any thread] [may wait] */
LW_API lw_status lw_lane_hold(void);
LW_API lw_status lw_lane_release(void);

/* In words, a status that this thread has just had from a gate or a hold. For LW_TIMED_OUT they
 * name the holder, and for LW_LANE_CYCLE the lanes; those last until the thread's next wait. [any
 * thread] */
LW_API const char *lw_gate_error(lw_status status);

LW_END_DECLS

#endif
