/* What a measurement needs of the system. */
#ifndef BENCH_MACHINE_H
#define BENCH_MACHINE_H

#include <stddef.h>
#include <sys/resource.h>

/* How many processors this process may run on. */
size_t usable_processors(void);

/* Bytes from malloc, over all threads. */
double heap_in_use(void);

/* Runs a program from PATH to its end, with those descriptors as its standard input and output.
 * Gives its wait status; or -1, with errno set, if it could not be run. `used` may be NULL. */
int run_to_end(char *const *argv, int in, int out, struct rusage *used);

#endif
