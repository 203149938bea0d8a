/* A thread's first call gives it a seat and a stack of frames, and its end takes them back. */
#ifndef LW_ADAPTERS_THREAD_H
#define LW_ADAPTERS_THREAD_H

#include "sessions/frames.h"

/* Gives this thread its seat and its stack, unless it has them. */
lw_status lw_thread_start(void);

/* Makes lw_top->inner, which is NULL. */
lw_status lw_thread_deepen(void);

/* Makes sure that there is a frame for this thread's next call. */
LW_INLINE lw_status lw_thread_make_room(void)
{
    return LW_LIKELY(lw_top->inner) ? LW_OK : lw_thread_deepen();
}

#endif
