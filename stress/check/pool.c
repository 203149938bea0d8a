#include "stress/check/pool.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct pool {
    pool *next;
    max_align_t bytes[];
};

void *pool_array(pool **from, size_t count, size_t size)
{
    bool fits = !size || count < SIZE_MAX / 2 / size;
    pool *piece = fits ? calloc(1, sizeof *piece + count * size) : NULL;
    if (!piece) {
        fputs("laneway: out of memory\n", stderr);
        _Exit(2);
    }
    piece->next = *from;
    *from = piece;
    return piece->bytes;
}

void *pool_copy(pool **from, const void *bytes, size_t size)
{
    return memcpy(pool_array(from, size, 1), bytes, size);
}

char *pool_format(pool **from, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    size_t size = length < 0 ? 1 : (size_t)length + 1;
    char *text = pool_array(from, size, 1);
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

/* The capacity is the next power of two. */
void *pool_extend(pool **from, void *items, size_t count, size_t size)
{
    if (count & (count - 1))
        return items;
    void *larger = pool_array(from, count ? 2 * count : 1, size);
    return count ? memcpy(larger, items, count * size) : larger;
}

void pool_adopt(pool **to, pool **from)
{
    while (*from) {
        pool *piece = *from;
        *from = piece->next;
        piece->next = *to;
        *to = piece;
    }
}

void pool_free(pool **all)
{
    while (*all) {
        pool *piece = *all;
        *all = piece->next;
        free(piece);
    }
}
