#include "adapters/seat.h"

#include <stdio.h>

void lw_seat_blame(lw_seat *seat, const char *holder, const char *held, lw_nanoseconds since)
{
    int length =
        snprintf(seat->blame, sizeof seat->blame,
                 "the deadline passed: on another thread, %.120s has held %s", holder, held);
    char *rest = seat->blame + length;
    size_t room = sizeof seat->blame - (size_t)length;
    if (since)
        snprintf(rest, room, " for %ju ms", (uintmax_t)((lw_now() - since) / LW_MILLISECOND));
}
