/* A stack of values that calls borrow. One that is given back keeps its text and its children, so
 * that the next long string or array needs no allocation. */
#ifndef LWL_POOL_H
#define LWL_POOL_H

#include <laneway/value.h>

#include <stdbool.h>

typedef struct lwl_pool {
    lw_value **values; /* NULL where one has not been made, or has been taken away */
    size_t capacity;
    size_t lent; /* values are given back by lowering this */
    bool lent_lately;
} lwl_pool;

/* Lends `values[lent]`, with whatever it last held; NULL if memory is short. */
lw_value *lwl_pool_lend(lwl_pool *pool, lw_vm *vm);

/* Lets go of the values that are not lent, and of the thread's reserve. It never waits: some may be
 * left for lw_vm_collect. */
void lwl_pool_drain(lwl_pool *pool);

/* Drains the pool if nothing has been lent since the last time. */
void lwl_pool_age(lwl_pool *pool);

/* Leaves the values for their VM to destroy. */
void lwl_pool_close(lwl_pool *pool);

#endif
