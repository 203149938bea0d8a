#include "stress/check/pool.h"

#include "stress/text/text.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct pool {
    pool *next;
    max_align_t bytes[];
};

static void *or_die(void *allocated)
{
    if (!allocated) {
        fputs("laneway: out of memory\n", stderr);
        _Exit(2);
    }
    return allocated;
}

void *pool_array(pool **from, size_t count, size_t size)
{
    bool fits = !size || count < SIZE_MAX / 2 / size;
    pool *piece = or_die(fits ? calloc(1, sizeof *piece + count * size) : NULL);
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

FILE *pool_text_open(pool_text *text)
{
    return text->stream = or_die(open_memstream(&text->bytes, &text->length));
}

char *pool_text_close(pool_text *text, pool **to)
{
    char *bytes = or_die(text_finish(text->stream, &text->bytes));
    char *kept = pool_copy(to, bytes, text->length + 1);
    free(bytes);
    return kept;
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
