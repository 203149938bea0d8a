#include "adapters/lanes.h"

#include "platform/letters.h"
#include "platform/memory.h"

#include <string.h>

enum { PREFIX_LENGTH = sizeof LW_LANE_PREFIX - 1 };

typedef struct named_lane {
    lw_lane lane;
    char name[PREFIX_LENGTH + LW_MAX_LANE_NAME + 1];
} named_lane;

lw_lane lw_process_lane = LW_LANE_INITIALIZER("the lane");

static bool is_lane_name(const char *name)
{
    size_t length = 0;
    while (name && name[length] &&
           (lw_is_alphanumeric(name[length]) || strchr("._-", name[length])))
        length++;
    return length > 0 && length <= LW_MAX_LANE_NAME && !name[length];
}

/* The lane of that name; or NULL, with the last lane in `last`. */
static lw_lane *search(const char *name, lw_lane **last)
{
    size_t length = strlen(name);
    *last = &lw_process_lane;
    for (lw_lane *lane; (lane = (*last)->next); *last = lane)
        if (lw_spells(name, length, lane->account.name + PREFIX_LENGTH))
            return lane;
    return NULL;
}

/* Leaves the list as it is if another thread has just added to it. */
static lw_status append(lw_lane *last, const char *name)
{
    if (last->number == LW_MAX_LANES)
        return LW_LANE_LIMIT;
    named_lane *made = lw_allocate_aligned(sizeof *made, alignof(named_lane));
    if (!made)
        return LW_NO_MEMORY;
    *made = (named_lane){LW_LANE_INITIALIZER(made->name), LW_LANE_PREFIX};
    made->lane.number = last->number + 1;
    for (size_t i = 0; name[i]; i++)
        made->name[PREFIX_LENGTH + i] = lw_fold(name[i]);
    if (!atomic_compare_exchange_strong(&last->next, &(lw_lane *){NULL}, &made->lane))
        lw_free(made);
    return LW_OK;
}

lw_status lw_lane_named(const char *name, lw_lane **lane)
{
    lw_status status = is_lane_name(name) ? LW_OK : LW_INVALID;
    for (lw_lane *last; status == LW_OK && !(*lane = search(name, &last));)
        status = append(last, name);
    return status;
}

lw_lane_mode lw_lane_current_mode(void)
{
    return lw_lane_mode_of(&lw_process_lane);
}

lw_status lw_named_lane_mode(const char *name, lw_lane_mode *mode)
{
    if (!name || !mode)
        return LW_INVALID;
    lw_lane *last;
    const lw_lane *lane = search(name, &last);
    if (lane)
        *mode = lw_lane_mode_of(lane);
    return lane ? LW_OK : LW_INVALID;
}
