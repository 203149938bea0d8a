/* Copying that is inline for a few bytes, where a call to memmove would cost more than the work. */
#ifndef LW_RUNTIME_BYTES_H
#define LW_RUNTIME_BYTES_H

#include "platform/compiler.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum { LW_FEW_BYTES = 3 * sizeof(uint64_t) };

/* From `width` bytes to three times that, as three pieces that may overlap. */
LW_INLINE bool lw_move_pieces(char *to, const char *from, size_t size, size_t width,
                              uint64_t forbidden)
{
    size_t last = size - width;
    uint64_t first = 0, middle = 0, final = 0;
    memcpy(&first, from, width);
    memcpy(&middle, from + last / 2, width);
    memcpy(&final, from + last, width);
    if ((first | middle | final) & forbidden)
        return false;
    memcpy(to, &first, width);
    memcpy(to + last / 2, &middle, width);
    memcpy(to + last, &final, width);
    return true;
}

/* memmove, of up to LW_FEW_BYTES; or false and nothing, if any byte has a forbidden bit. */
LW_INLINE bool lw_move_few(char *to, const char *from, size_t size, uint8_t forbidden)
{
    uint64_t in_each_byte = forbidden * UINT64_C(0x0101010101010101);
    if (size >= sizeof(uint64_t))
        return lw_move_pieces(to, from, size, sizeof(uint64_t), in_each_byte);
    if (size >= sizeof(uint32_t))
        return lw_move_pieces(to, from, size, sizeof(uint32_t), in_each_byte);
    return size == 0 || lw_move_pieces(to, from, size, 1, in_each_byte);
}

LW_INLINE void lw_move_bytes(char *to, const char *from, size_t size)
{
    if (size <= LW_FEW_BYTES)
        lw_move_few(to, from, size, 0);
    else
        memmove(to, from, size);
}

#endif
