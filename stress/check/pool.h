/* Memory that is freed all at once. Running out of it ends the command, with a message. */
#ifndef STRESS_CHECK_POOL_H
#define STRESS_CHECK_POOL_H

#include "stress/text/problem.h"

#include <stddef.h>
#include <stdio.h>

/* An empty pool is a NULL pointer. One thread uses a pool at a time. */
typedef struct pool pool;

/* Zeroed. */
void *pool_array(pool **from, size_t count, size_t size);
void *pool_copy(pool **from, const void *bytes, size_t size);
PRINTF_LIKE(2) char *pool_format(pool **from, const char *format, ...);

/* Text that is written piece by piece. */
typedef struct pool_text {
    FILE *stream;
    char *bytes;
    size_t length;
} pool_text;

FILE *pool_text_open(pool_text *text);
char *pool_text_close(pool_text *text, pool **to);

/* Gives an array with the same items and room for one more. It must have begun as NULL. */
void *pool_extend(pool **from, void *items, size_t count, size_t size);

#define POOL_APPEND(from, items, count, ...)                                                       \
    ((items) = pool_extend(from, items, count, sizeof *(items)), (items)[(count)++] = __VA_ARGS__)

/* Moves everything from one pool to another. */
void pool_adopt(pool **to, pool **from);
void pool_free(pool **all);

#endif
