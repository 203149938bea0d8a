/* Which procedures are worth running against each other. Of those that use a word in one way, a few
 * stand for all, which keeps the work linear in the number of procedures. */
#include "stress/check/inquiry.h"

#include <stdlib.h>

enum { OF_EACH_SORT = 2, MOST_GUARDED = 3 };

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

static int by_sort(const touch *a, const touch *b)
{
    int order = ORDER(a->key, b->key);
    order = order ? order : ORDER(b->changes, a->changes);
    order = order ? order : ORDER(a->guard, b->guard);
    order = order ? order : ORDER(a->by->plugin, b->by->plugin);
    order = order ? order : ORDER(a->by->lane, b->by->lane);
    return order ? order : ORDER(a->by->result.claims, b->by->result.claims);
}

static int by_sort_and_subject(const void *left, const void *right)
{
    const touch *a = left;
    const touch *b = right;
    int order = by_sort(a, b);
    return order ? order : ORDER(a->by, b->by);
}

void index_touches(inquiry *all, pool **memory)
{
    size_t count = 0;
    for (const subject *each = all->subjects; each < all->subjects + all->subject_count; each++)
        for (size_t i = 0; i < each->touch_count && each->line_count; i++)
            POOL_APPEND(memory, all->touches, count, each->touches[i]);
    if (count)
        qsort(all->touches, count, sizeof *all->touches, by_sort_and_subject);
    for (size_t i = 0; i < count; i++)
        if (all->touch_count < OF_EACH_SORT ||
            by_sort(&all->touches[all->touch_count - OF_EACH_SORT], &all->touches[i]) != 0)
            all->touches[all->touch_count++] = all->touches[i];
}

static size_t first_with_key(const inquiry *all, place key)
{
    size_t low = 0;
    for (size_t high = all->touch_count; low < high;) {
        size_t middle = (low + high) / 2;
        if (all->touches[middle].key < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool has_returned(const touch *made)
{
    for (size_t i = 0; i < made->by->line_count; i++)
        if (made->by->lines[i] == made->line)
            return true;
    return false;
}

static bool is_chosen(const pairing *chosen, size_t count, const subject *other)
{
    while (count > 0 && chosen[count - 1].other != other)
        count--;
    return count > 0;
}

bool is_exposed(const touch *own, const touch *other)
{
    return !own->in_heap && (!own->guard || own->guard != other->guard);
}

/* Likeliest to race first: those that are exposed, then the rest. */
size_t choose_partners(const inquiry *all, const subject *of, bool at_once,
                       pairing chosen[MOST_PARTNERS])
{
    size_t count = 0;
    for (int exposed = 1; exposed >= 0; exposed--) {
        size_t most =
            exposed || count + MOST_GUARDED > MOST_PARTNERS ? MOST_PARTNERS : count + MOST_GUARDED;
        for (const touch *own = of->touches; own && own < of->touches + of->touch_count; own++) {
            for (size_t i = first_with_key(all, own->key);
                 count < most && i < all->touch_count && all->touches[i].key == own->key; i++) {
                const touch *other = &all->touches[i];
                if (other->by != of && !(at_once && share_lane(of, other->by)) &&
                    (own->changes || other->changes) && is_exposed(own, other) == exposed &&
                    !is_chosen(chosen, count, other->by) && has_returned(own) &&
                    has_returned(other))
                    chosen[count++] = (pairing){other->by, own->line, other->line};
            }
        }
    }
    return count;
}
