#include "bindings/lua/pool.h"

#include "bindings/lua/survey.h"

#include <laneway/allocator.h>
#include <laneway/later.h>

#include <stdlib.h>

static bool grow(lwl_pool *pool)
{
    size_t capacity = 2 * pool->capacity + 8;
    lw_value **values = realloc(pool->values, capacity * sizeof *values);
    if (!values)
        return false;
    pool->values = values;
    while (pool->capacity < capacity)
        values[pool->capacity++] = NULL;
    return true;
}

lw_value *lwl_pool_lend(lwl_pool *pool, lw_vm *vm)
{
    if (pool->lent == pool->capacity && !grow(pool))
        return NULL;
    lw_value **value = &pool->values[pool->lent++];
    if (!*value)
        *value = lw_value_create(vm);
    pool->lent_lately = true;
    return *value;
}

void lwl_pool_drain(lwl_pool *pool)
{
    for (size_t i = pool->lent; i < pool->capacity; i++) {
        if (lwl_survey_of(pool->values[i]).may_wait)
            lw_value_release(pool->values[i]);
        else
            lw_value_destroy(pool->values[i]);
        pool->values[i] = NULL;
    }
    lw_trim();
}

void lwl_pool_age(lwl_pool *pool)
{
    if (!pool->lent_lately)
        lwl_pool_drain(pool);
    pool->lent_lately = false;
}

void lwl_pool_close(lwl_pool *pool)
{
    free(pool->values);
    *pool = (lwl_pool){0};
}
