#include "sessions/frames.h"

#include "platform/memory.h"

#include <string.h>

/* Small requests share a spill of this size. */
enum { SPILL_SIZE = 16384 };

struct lw_spill {
    struct lw_spill *older;
    alignas(max_align_t) unsigned char bytes[];
};

/* The base of every thread that has no stack. Nothing writes it. */
static lw_frame no_stack;

LW_THREAD_LOCAL lw_frame *lw_top = &no_stack;

static void reset_scratch(lw_frame *frame)
{
    while (frame->spills) {
        struct lw_spill *spill = frame->spills;
        frame->spills = spill->older;
        lw_free(spill);
    }
    frame->scratch_next = frame->scratch;
    frame->scratch_left = sizeof frame->scratch;
}

static lw_frame *create_frame(struct lw_caller *caller)
{
    lw_frame *frame = lw_allocate_aligned(sizeof *frame, alignof(lw_frame));
    if (!frame)
        return NULL;
    memset(frame, 0, offsetof(lw_frame, scratch));
    frame->caller = caller;
    reset_scratch(frame);
    return frame;
}

lw_status lw_frames_open(struct lw_caller *caller)
{
    lw_frame *base = create_frame(caller);
    if (!base)
        return LW_NO_MEMORY;
    base->suspension.previous = base->suspension.next = &base->suspension;
    base->base = base;
    lw_top = base;
    return LW_OK;
}

void lw_frames_free(lw_frame *frame)
{
    while (frame) {
        lw_frame *inner = frame->inner;
        if (frame->tenant)
            frame->tenant->evict(frame);
        lw_free(frame);
        frame = inner;
    }
}

void lw_frames_close(void)
{
    lw_frames_free(lw_top);
    lw_top = &no_stack;
}

void lw_frame_link(lw_frame *outer, lw_frame *inner)
{
    outer->inner = inner;
    inner->outer = outer;
    inner->depth = outer->depth + 1;
    inner->base = outer->base;
}

lw_status lw_frames_grow(void)
{
    lw_frame *top = lw_top;
    if (top->depth == LW_MAX_NESTING)
        return LW_NESTING_LIMIT;
    lw_frame *frame = create_frame(top->caller);
    if (!frame)
        return LW_NO_MEMORY;
    lw_frame_link(top, frame);
    return LW_OK;
}

static void *add_spill(lw_frame *frame, size_t size)
{
    struct lw_spill *spill = lw_allocate(sizeof *spill + size);
    if (!spill)
        return NULL;
    spill->older = frame->spills;
    frame->spills = spill;
    return spill->bytes;
}

void *lw_frame_scratch(lw_frame *frame, size_t size)
{
    size = (size + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    frame->untidy = true;
    if (LW_UNLIKELY(size > frame->scratch_left)) {
        if (size > SPILL_SIZE / 4)
            return add_spill(frame, size);
        unsigned char *spill = add_spill(frame, SPILL_SIZE);
        if (!spill)
            return NULL;
        frame->scratch_next = spill;
        frame->scratch_left = SPILL_SIZE;
    }
    void *memory = frame->scratch_next;
    frame->scratch_next += size;
    frame->scratch_left -= size;
    return memory;
}

static void finish_popping(lw_frame *const *interrupted)
{
    if (*interrupted)
        lw_frame_pop(*interrupted);
}

void lw_frame_tidy(lw_frame *frame)
{
    frame->gate = NULL;
    if (frame->tenant) {
        LW_CLEANUP(finish_popping) lw_frame *interrupted = frame;
        frame->tenant->tidy(frame);
        interrupted = NULL;
    }
    reset_scratch(frame);
    frame->untidy = false;
}
