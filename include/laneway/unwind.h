/* For hosts whose errors jump out of calls: longjmp or pcall. A C++ exception that passes through
 * lw_call needs none of this.
 *
 *     lw_mark mark = lw_unwind_mark();
 *     if (setjmp(handler) == 0)
 *         run_program();
 *     else
 *         lw_unwind_to(mark);
 */
#ifndef LANEWAY_UNWIND_H
#define LANEWAY_UNWIND_H

#include <laneway/api.h>

#include <stddef.h>

/* How many calls and gates a thread was inside. */
typedef size_t lw_mark;

LW_BEGIN_DECLS

/* Where this thread is now. [any thread] */
LW_API lw_mark lw_unwind_mark(void);

/* Leaves every call and gate that this thread has entered since it took the mark, innermost first:
 * sessions get their cookies back, and the lane is freed. [any thread] [may wait] [runs plugin] */
LW_API void lw_unwind_to(lw_mark mark);

LW_END_DECLS

#endif
