#include "adapters/caller.h"

#include <stdio.h>

void lw_caller_blame(lw_caller *caller, const char *holder, const char *held, lw_nanoseconds since)
{
    int length =
        snprintf(caller->blame, sizeof caller->blame,
                 "the deadline passed: on another thread, %.80s has held %s", holder, held);
    char *rest = caller->blame + length;
    size_t room = sizeof caller->blame - (size_t)length;
    if (since)
        snprintf(rest, room, " for %ju ms", (uintmax_t)((lw_now() - since) / LW_MILLISECOND));
}
