/* A VM with the benchmark's plugin, ready to call one of its procedures. */
#ifndef BENCH_SUITES_FIXTURE_H
#define BENCH_SUITES_FIXTURE_H

#include <laneway/laneway.h>

#include <limits.h>

typedef struct fixture {
    lw_vm *vm;
    lw_proc *proc;
    lw_value *argv[2]; /* 2 and 3 */
    lw_value *result;
} fixture;

/* A plugin's file, and how to load it. */
typedef struct placement {
    char path[PATH_MAX];
    char override[96]; /* or "", for each procedure to have the policy that its name ends in */
    lw_policy policy;  /* that the override gives */
} placement;

/* One of the plugins that ship: "bench", "growth" or "refusing". */
void place_shipped(placement *placed, const char *stem);

/* Copies it to a new temporary file, which the loader takes for another plugin, and which the
 * caller removes. `lane` is the name for LW_NAMED_LANE. Gives false, and fails the case, if it
 * cannot. */
bool place_copy(placement *placed, const char *stem, lw_policy policy, const char *lane);

/* Says whether the status is LW_OK; if not, the case has failed with the VM's error. */
bool succeeded(const lw_vm *vm, lw_status status);

/* If these fail the case has failed, and the fixture's calls do nothing. The first loads the
 * shipped plugin that has the procedure's namespace for its name. */
void fixture_open(fixture *opened, const char *procedure);
void fixture_open_from(fixture *opened, const placement *from, const char *procedure);
void fixture_close(fixture *opened);

/* Makes one call, and fails the case unless that gives `expected`. */
void fixture_check(const fixture *opened, size_t argc, lw_status expected);

#endif
