/* A witness, drawn in two columns. */
#include "stress/check/inquiry.h"

/* Of the calls before the overlap, only the last few are shown. */
enum { EARLIER_CALLS = 4 };

typedef struct drawing {
    desk *at;
    const take *run;
    check_witness *witness;
} drawing;

static void add_moment(const drawing *on, size_t index, const char *text)
{
    POOL_APPEND(&on->at->lasting, on->witness->timeline, on->witness->moment_count,
                (check_moment){on->run->of->steps[index].vm, text});
}

static const char *outcome_text(const drawing *on, size_t index)
{
    const outcome *result = &on->run->outcomes[index];
    return pool_format(&on->at->lasting, "%s", result->finished ? result->text : on->run->demise);
}

static void draw_start(const drawing *on, size_t index)
{
    const step *it = &on->run->of->steps[index];
    bool nested = index > 0 && it[-1].next != NEXT_AFTER;
    add_moment(on, index,
               pool_format(&on->at->lasting, "%s%s",
                           call_text(on->at, score_line(on->run->of, index)),
                           it->thread != it->vm && !nested ? " (on another thread)" : ""));
}

static void draw_end(const drawing *on, size_t index)
{
    bool finished = on->run->outcomes[index].finished;
    if (finished || index == on->run->last)
        add_moment(on, index,
                   pool_format(&on->at->lasting, "%s%s", finished ? "gives " : "",
                               outcome_text(on, index)));
}

static const char *pause_text(const drawing *on, size_t index)
{
    const step *it = &on->run->of->steps[index];
    if (it->next == NEXT_IN_CALLBACK)
        return "calls back";
    if (it->next == NEXT_IN_SESSION)
        return "enters its session";
    trace all = on->run->events;
    const char *verb = it->next == NEXT_INTERRUPTS ? "is interrupted" : "is paused";
    const event *before = NULL;
    uint32_t points = 0;
    for (const event *each = all.events; each < all.events + all.count; each++) {
        if (each->step != index || !(each->marks & MARK_POINT) || each->thread >= VM_THREADS)
            continue;
        before = each;
        if (++points == it->point)
            break;
    }
    if (!before)
        return verb;
    check_location where = location_of(on->at, before);
    return pool_format(&on->at->lasting, "%s at %s, %s it %s", verb, where.text,
                       points == it->point ? "before" : "after", where.action);
}

check_witness *draw_witness(desk *at, const take *wrong, size_t victim, const char *expected,
                            check_kind kind)
{
    score *shown = score_copy(at, wrong->of);
    shown->count = victim + 1 + (shown->steps[victim].next != NEXT_AFTER);
    drawing on = {at, wrong, pool_array(&at->lasting, 1, sizeof(check_witness))};
    size_t first = victim;
    for (size_t i = victim; i-- > 0 && kind != KIND_COOKIE;)
        first = shown->steps[i].next == NEXT_AFTER ? first : i;
    first = first > EARLIER_CALLS ? first - EARLIER_CALLS : 0;
    first -= first && shown->steps[first - 1].next != NEXT_AFTER;
    for (size_t i = first; i < shown->count; i++) {
        if (!score_line(shown, i))
            continue;
        size_t outer = i;
        draw_start(&on, outer);
        if (shown->steps[outer].next != NEXT_AFTER) {
            add_moment(&on, outer, pause_text(&on, outer));
            draw_start(&on, ++i);
            draw_end(&on, i);
        }
        draw_end(&on, outer);
    }
    on.witness->expected = pool_format(&at->lasting, "%s", expected);
    on.witness->actual = outcome_text(&on, victim);
    replay again = {kind, victim, wrong->outcomes[victim].digest, .calls = shown};
    on.witness->replay = replay_write(&again, &at->lasting);
    return on.witness;
}
