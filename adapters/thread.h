/* A thread's first call gives it a caller and a stack of frames, and its end takes them back. */
#ifndef LW_ADAPTERS_THREAD_H
#define LW_ADAPTERS_THREAD_H

#include "adapters/lane.h"
#include "sessions/frames.h"

/* Gives this thread its caller and its stack, unless it has them. */
lw_status lw_thread_start(void);

/* Gives this thread, which has started, its seat at a named lane; NULL if memory is short. */
LW_COLD lw_seat *lw_thread_sit(lw_lane *lane);

/* Makes lw_top->inner, which is NULL. */
lw_status lw_thread_deepen(void);

/* Makes sure that there is a frame for this thread's next call. */
LW_INLINE lw_status lw_thread_make_room(void)
{
    return LW_LIKELY(lw_top->inner) ? LW_OK : lw_thread_deepen();
}

#endif
