/* Busy work that touches no memory. Each step waits for the one before, so it takes the same time
 * wherever it is compiled in. */
#ifndef BENCH_WORK_H
#define BENCH_WORK_H

#include <stdint.h>

static inline void work(uint64_t steps)
{
    for (uint64_t product = 3; steps > 0; steps--) {
        product *= product;
        __asm__ volatile("" : "+r"(product));
    }
}

#endif
