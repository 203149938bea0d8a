/* What a procedure that has returned amounts to: a signal, a fault, or a result. */
#ifndef LW_RUNTIME_OUTCOME_H
#define LW_RUNTIME_OUTCOME_H

#include "runtime/call.h"

#include <laneway/signals.h>

/* Records the call's failure in its VM, or else delivers its result. */
lw_status lw_outcome(const lw_proc *proc, lw_call_state *call);

/* If the procedure raised a signal, records it in the VM, clears it and gives LW_SIGNAL. */
lw_status lw_take_signal(const lw_proc *proc, lw_value *signal);

#endif
