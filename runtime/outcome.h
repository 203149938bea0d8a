/* What a procedure that has returned amounts to: a signal, a fault, or a result. */
#ifndef LW_RUNTIME_OUTCOME_H
#define LW_RUNTIME_OUTCOME_H

#include "runtime/call.h"

#include <laneway/signals.h>

/* Ends a call that left more than numbers behind it: records its failure in its VM, or else
 * delivers its result, and pops its frame. */
lw_status lw_conclude(lw_frame *frame);

/* If the procedure raised a signal, records it in the VM, clears it and gives LW_SIGNAL. */
lw_status lw_take_signal(const lw_proc *proc, lw_value *signal);

#endif
