/* Each thread's stack of active calls.
 *
 * A frame records what its call must undo. Frames are kept off the C stack, which a longjmp takes
 * with it, and are reused: only a thread's first visit to a depth allocates. Nothing here is shared
 * between threads. */
#ifndef LW_SESSIONS_FRAMES_H
#define LW_SESSIONS_FRAMES_H

#include "platform/compiler.h"
#include "sessions/reserve.h"

#include <laneway/fibre.h>

#include <stdalign.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { LW_FRAME_LOCALS = 384, LW_FRAME_SCRATCH = 2048 };

typedef struct lw_frame lw_frame;

/* The layer above, which keeps its own part of a call in a frame's `locals`. */
typedef struct lw_tenant {
    void (*tidy)(lw_frame *frame); /* the call is over: make the locals ready for the next */
    void (*set_aside)(lw_frame *frame, bool aside); /* the call is suspended, or resumed */
    void (*evict)(lw_frame *frame);                 /* the thread is over: free what tidy keeps */
} lw_tenant;

/* A call that is being watched. */
typedef struct lw_watch {
    struct lw_account *account; /* NULL if it is not */
    struct lw_account *outer_holder;
    uint64_t counted_from; /* 0 if it is not being counted */
} lw_watch;

/* In the outermost of a run of frames that is set aside, and in the base. */
struct lw_suspension {
    lw_frame *innermost; /* NULL in the base, and in a frame that is not set aside */
    lw_suspension *previous;
    lw_suspension *next;
};

struct lw_frame {
    lw_frame *outer;
    lw_frame *inner;          /* NULL until the thread has been that deep */
    struct lw_gate *gate;     /* what the call entered; NULL once it has left that */
    struct lw_caller *caller; /* this thread */
    void *cookie;             /* for leaving the gate's session */
    size_t depth;             /* 0 for the base, which is no call */
    const lw_tenant *tenant;  /* NULL while the locals have never needed tidying */
    bool untidy;              /* the locals, the scratch or the reserve need care after this call */
    bool soiled;              /* the locals do */
    alignas(LW_CACHE_LINE) unsigned char locals[LW_FRAME_LOCALS]; /* zero at first */
    lw_frame *base;
    lw_reserve *reserve; /* the thread's; NULL if it has no stack */
    lw_watch watch;
    lw_suspension suspension;
    struct lw_spill *spills; /* scratch that did not fit */
    unsigned char *scratch_next;
    size_t scratch_left;
    alignas(max_align_t) unsigned char scratch[LW_FRAME_SCRATCH];
};

/* The innermost frame. Never NULL: a thread with no stack yet has a base with no caller. */
extern LW_HIDDEN LW_THREAD_LOCAL lw_frame *lw_top;

/* Gives this thread a stack, and takes it away again; it must be empty by then. */
lw_status lw_frames_open(struct lw_caller *caller);
void lw_frames_close(void);

/* Makes lw_top->inner, which is NULL. */
lw_status lw_frames_grow(void);

/* lw_frame_scratch, for a rounded size that there is no room left for. */
void *lw_frame_spill(lw_frame *frame, size_t size);

void lw_frame_tidy(lw_frame *frame);

void lw_frame_link(lw_frame *outer, lw_frame *inner);

/* Frees a frame that is not in use, and all inside it. Takes NULL. */
void lw_frames_free(lw_frame *frame);

/* Takes the frames that are deeper than `depth` off the stack, and puts them back. */
lw_suspension *lw_frames_suspend(size_t depth);
lw_status lw_frames_resume(lw_suspension *suspension);

/* Puts back any of this thread's suspensions, at whatever depth; false if there is none. */
bool lw_frames_resume_any(void);

/* From lw_top on, gives each of this thread's frames, suspended ones last; then NULL. */
lw_frame *lw_frame_after(const lw_frame *frame);

LW_INLINE bool lw_frames_any_suspended(void)
{
    const lw_frame *base = lw_top->base;
    return base && base->suspension.next != &base->suspension;
}

LW_INLINE lw_frame *lw_suspended_frame(lw_suspension *suspension)
{
    return LW_CONTAINER(suspension, lw_frame, suspension);
}

LW_INLINE void lw_frame_soil(lw_frame *frame, const lw_tenant *tenant)
{
    frame->tenant = tenant;
    frame->untidy = frame->soiled = true;
}

/* Memory that lasts until the frame is tidied, aligned for any type; NULL if there is none. */
LW_INLINE void *lw_frame_scratch(lw_frame *frame, size_t size)
{
    size = (size + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    frame->untidy = true;
    if (LW_UNLIKELY(size > frame->scratch_left))
        return lw_frame_spill(frame, size);
    void *memory = frame->scratch_next;
    frame->scratch_next += size;
    frame->scratch_left -= size;
    return memory;
}

LW_INLINE void lw_frame_push(lw_frame *frame, struct lw_gate *gate)
{
    frame->gate = gate;
    lw_top = frame;
}

/* The frame's gate has been left. */
LW_INLINE void lw_frame_pop(lw_frame *frame)
{
    if (LW_UNLIKELY(frame->untidy))
        lw_frame_tidy(frame);
    lw_top = frame->outer;
}

#endif
