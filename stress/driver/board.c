#include "stress/driver/board.h"

#include <stdio.h>
#include <sys/mman.h>
#include <time.h>

/* Keeps a plugin that overruns the mapping below from spoiling what the supervisor trusts. */
enum { GUARD = 1 << 16 };

board *board_create(const stress_plan *plan)
{
    size_t head = (sizeof(board) + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
    size_t size =
        head + plan->calls.count * sizeof(call_record) + plan->vms * sizeof(worker_record);
    char *mapping =
        mmap(NULL, GUARD + size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED)
        return NULL;
    mprotect(mapping, GUARD, PROT_NONE);
    board *shared = (board *)(mapping + GUARD);
    POST(shared->setting_up, NO_LINE);
    snprintf(shared->lanes[PROCESS_LANE].policy, POLICY_SIZE, "%s", lw_policy_name(LW_LEGACY));
    shared->size = size;
    shared->calls = (call_record *)((char *)shared + head);
    shared->workers = (worker_record *)(shared->calls + plan->calls.count);
    return shared;
}

void board_destroy(board *shared)
{
    if (shared)
        munmap((char *)shared - GUARD, GUARD + shared->size);
}

void board_fail(board *shared, const problem *why)
{
    if (!SWAP(shared->failed, true))
        shared->fault = *why;
    POST(shared->stop, true);
}

bool varies_in_control(const call_record *first, const call_record *control)
{
    return control->surveyed &&
           (control->steadiness != FOUND_SAME || control->digest != first->digest);
}

double clock_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}
