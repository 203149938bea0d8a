#include "sessions/frames.h"

#include "platform/memory.h"

#include <laneway/allocator.h>

#include <string.h>

/* Small requests share a spill of this size. */
enum { SPILL_SIZE = 16384 };

struct lw_spill {
    struct lw_spill *older;
    size_t size;
    alignas(max_align_t) unsigned char bytes[];
};

/* The base of every thread that has no stack. Nothing writes it. */
static lw_frame no_stack;

LW_THREAD_LOCAL lw_frame *lw_top = &no_stack;

static LW_NOINLINE void drop_spills(lw_frame *frame)
{
    for (struct lw_spill *spill; (spill = frame->spills);) {
        frame->spills = spill->older;
        lw_reserve_give(spill, sizeof *spill + spill->size);
    }
}

static void reset_scratch(lw_frame *frame)
{
    if (LW_UNLIKELY(frame->spills))
        drop_spills(frame);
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
    if (!base || !(base->reserve = lw_allocate_zeroed(1, sizeof *base->reserve))) {
        lw_free(base);
        return LW_NO_MEMORY;
    }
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
    lw_frame *base = lw_top;
    lw_trim();
    lw_free(base->reserve);
    lw_top = &no_stack;
    lw_frames_free(base);
}

void lw_frame_link(lw_frame *outer, lw_frame *inner)
{
    outer->inner = inner;
    inner->outer = outer;
    inner->depth = outer->depth + 1;
    inner->base = outer->base;
    inner->reserve = outer->reserve;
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

void *lw_frame_spill(lw_frame *frame, size_t size)
{
    bool is_shared = size <= SPILL_SIZE / 4;
    size_t room = is_shared ? SPILL_SIZE - sizeof(struct lw_spill) : size;
    struct lw_spill *spill = lw_reserve_take(sizeof *spill + room);
    if (!spill)
        return NULL;
    *spill = (struct lw_spill){frame->spills, room};
    frame->spills = spill;
    if (is_shared) {
        frame->scratch_next = spill->bytes + size;
        frame->scratch_left = room - size;
    }
    return spill->bytes;
}

static void finish_popping(lw_frame *const *interrupted)
{
    if (*interrupted)
        lw_frame_pop(*interrupted);
}

static LW_NOINLINE void tidy_locals(lw_frame *frame)
{
    LW_CLEANUP(finish_popping) lw_frame *interrupted = frame;
    frame->tenant->tidy(frame);
    interrupted = NULL;
    frame->soiled = false;
}

void lw_frame_tidy(lw_frame *frame)
{
    frame->gate = NULL;
    if (frame->soiled)
        tidy_locals(frame);
    reset_scratch(frame);
    frame->untidy = false;
    if (lw_reserve_age(frame->reserve))
        frame->untidy = frame->outer->untidy = true;
}
