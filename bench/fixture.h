/* A VM with the benchmark's plugin, ready to call one of its procedures. */
#ifndef BENCH_FIXTURE_H
#define BENCH_FIXTURE_H

#include <laneway/laneway.h>

#include <limits.h>

typedef struct fixture {
    lw_vm *vm;
    lw_proc *proc;
    lw_value *argv[2]; /* 2 and 3 */
    lw_value *result;
} fixture;

/* Copies the benchmark's plugin to a new temporary file, which the loader takes for another plugin.
 * The caller removes it. */
bool copy_plugin(char path[PATH_MAX]);

/* Says whether the status is LW_OK; if not, the case has failed with the VM's error. */
bool succeeded(const lw_vm *vm, lw_status status);

/* If this fails the case has failed, and the fixture's calls do nothing. */
void fixture_open(fixture *opened, const char *procedure);
void fixture_close(fixture *opened);

/* Makes one call, and fails the case unless that gives `expected`. */
void fixture_check(const fixture *opened, size_t argc, lw_status expected);

#endif
