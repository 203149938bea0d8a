/* Plugins see a clock that stands still, so that results can be compared between trials. It moves
 * only when they sleep, which takes no real time, or when they keep on asking. */
#include "stress/check/recorder/parts.h"

#include <string.h>
#include <sys/time.h>
#include <time.h>

enum { BILLION = 1000000000, PATIENT_READINGS = 256, TICK = 1000000 };

static struct timespec now = {.tv_sec = 1800000000, .tv_nsec = 123456789};
static unsigned readings;
static bool moved;

void clock_sleep(struct timespec length, bool is_deadline)
{
    enum { LONGEST = 1000000 };
    if (is_deadline) {
        now = length.tv_sec >= now.tv_sec ? length : now;
    } else {
        long nanoseconds = now.tv_nsec + length.tv_nsec % BILLION;
        now.tv_sec += length.tv_sec % LONGEST + nanoseconds / BILLION;
        now.tv_nsec = nanoseconds % BILLION;
    }
    moved = true;
}

static struct timespec read_clock(void)
{
    if (++readings > PATIENT_READINGS)
        clock_sleep((struct timespec){.tv_nsec = TICK}, false);
    if (moved)
        recorded->snags |= SNAG_CHANCE;
    return now;
}

static time_t still_time(time_t *seconds)
{
    time_t reading = read_clock().tv_sec;
    if (seconds)
        *seconds = reading;
    return reading;
}

static int still_gettimeofday(struct timeval *reading, struct timezone *zone)
{
    struct timespec exact = read_clock();
    if (reading)
        *reading = (struct timeval){exact.tv_sec, exact.tv_nsec / 1000};
    if (zone)
        *zone = (struct timezone){0};
    return 0;
}

static int still_clock_gettime(clockid_t which, struct timespec *reading)
{
    (void)which;
    *reading = read_clock();
    return 0;
}

static int still_timespec_get(struct timespec *reading, int base)
{
    *reading = read_clock();
    return base;
}

uintptr_t clock_stand_in(const char *name)
{
    if (strcmp(name, "time") == 0)
        return (uintptr_t)still_time;
    if (strcmp(name, "gettimeofday") == 0)
        return (uintptr_t)still_gettimeofday;
    return strcmp(name, "clock_gettime") == 0 ? (uintptr_t)still_clock_gettime
                                              : (uintptr_t)still_timespec_get;
}
