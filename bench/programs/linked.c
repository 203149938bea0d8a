/* A host that is built twice, with the shared library and with the static one. It makes a number of
 * calls to a procedure of two ints, and prints the nanoseconds that each took, real and of
 * the processor. */
#include "bench/clock.h"

#include <laneway/laneway.h>

#include <stdio.h>
#include <stdlib.h>

static TIMED void call_repeatedly(lw_proc *proc, lw_value **values, long count)
{
    for (; count > 0; count--)
        lw_call(proc, 2, values, values[2]);
}

int main(int argc, char **argv)
{
    lw_vm *vm;
    if (argc != 4 || lw_vm_create(NULL, &vm) != LW_OK)
        return EXIT_FAILURE;
    lw_value *values[] = {lw_value_create(vm), lw_value_create(vm), lw_value_create(vm)};
    lw_proc *proc = lw_load(vm, argv[1], NULL, NULL) == LW_OK ? lw_find(vm, argv[2]) : NULL;
    bool works = proc && lw_call(proc, 2, values, values[2]) == LW_OK;
    if (works) {
        long count = strtol(argv[3], NULL, 10);
        call_repeatedly(proc, values, count / 4);
        double cpu_start = time_on(CLOCK_THREAD_CPUTIME_ID);
        double start = now();
        call_repeatedly(proc, values, count);
        double taken = now() - start;
        double cpu_taken = time_on(CLOCK_THREAD_CPUTIME_ID) - cpu_start;
        printf("%.3f %.3f\n", taken / (double)count, cpu_taken / (double)count);
    } else {
        fprintf(stderr, "%s\n", lw_vm_error(vm));
    }
    lw_vm_destroy(vm);
    return works ? EXIT_SUCCESS : EXIT_FAILURE;
}
