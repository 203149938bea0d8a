/* Busy work that touches no memory. Each step waits for the one before, so it takes the same time
 * wherever it is compiled in. Give each spell the result of the last, or the processor will run
 * them side by side. */
#ifndef BENCH_PROGRAMS_WORK_H
#define BENCH_PROGRAMS_WORK_H

#include <stdint.h>

static inline uint64_t work(uint64_t steps, uint64_t product)
{
    for (; steps > 0; steps--) {
        product *= product;
        __asm__ volatile("" : "+r"(product));
    }
    return product;
}

#endif
