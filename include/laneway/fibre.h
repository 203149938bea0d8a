/* For hosts whose fibres or coroutines yield inside a callback:
 *
 *     lw_suspension *calls;
 *     if (lw_suspend(mark_of_the_scheduler, &calls) == LW_OK) {
 *         yield();
 *         lw_resume(calls);
 *     }
 *
 * To abandon a fibre, resume its calls and unwind them. */
#ifndef LANEWAY_FIBRE_H
#define LANEWAY_FIBRE_H

#include <laneway/status.h>
#include <laneway/unwind.h>

typedef struct lw_suspension lw_suspension;

LW_BEGIN_DECLS

/* Sets aside the calls and gates that this thread has entered since the mark, and leaves their
 * sessions. They still count as running, so their VMs stay with this thread. If one was given a
 * value of some other VM, leave that value alone meanwhile. LW_HOLDS_LANE, and no change, if one of
 * them is legacy. [any thread] [runs plugin] */
LW_API lw_status lw_suspend(lw_mark mark, lw_suspension **suspension);

/* Takes them up again, and enters their sessions. LW_WRONG_THREAD unless this thread suspended
 * them, and LW_MISUSE unless it is as deep as the mark was. On failure they stay suspended.
 * [any thread] [runs plugin] */
LW_API lw_status lw_resume(lw_suspension *suspension);

LW_END_DECLS

#endif
