/* A few bytes, held in registers. Calling memmove for them would cost more than the work. And they
 * are always stored whole, in the same two pieces, because a load that spans several recent stores
 * has to wait for them all. */
#ifndef LW_RUNTIME_VALUES_BYTES_H
#define LW_RUNTIME_VALUES_BYTES_H

#include "platform/compiler.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "later bytes are higher");

enum { LW_FEW_BYTES = 24 };

typedef uint64_t lw_two_words __attribute__((vector_size(16)));

typedef struct lw_few_bytes {
    lw_two_words head;
    uint64_t tail;
} lw_few_bytes;

LW_INLINE uint64_t lw_load_word(const char *bytes, size_t size)
{
    uint64_t word = 0;
    memcpy(&word, bytes, size);
    return word;
}

/* Up to seven bytes from `at` on. The rest of a word must be readable before them. */
LW_INLINE uint64_t lw_load_rest(const char *at, size_t size)
{
    return lw_load_word(at + size - 8, 8) >> 8 >> (7 - size) * CHAR_BIT;
}

/* Fewer than LW_FEW_BYTES, and NULs after them. It reads no others. */
LW_INLINE lw_few_bytes lw_few_load(const char *bytes, size_t size)
{
    if (size >= 16)
        return (lw_few_bytes){{lw_load_word(bytes, 8), lw_load_word(bytes + 8, 8)},
                              lw_load_rest(bytes + 16, size - 16)};
    if (size >= 8)
        return (lw_few_bytes){.head = {lw_load_word(bytes, 8), lw_load_rest(bytes + 8, size - 8)}};
    uint64_t word = 0;
    if (size >= 4)
        word = lw_load_word(bytes, 4) | lw_load_word(bytes + size - 4, 4) << (size - 4) * CHAR_BIT;
    else
        for (size_t i = 0; i < size; i++)
            word |= lw_load_word(bytes + i, 1) << i * CHAR_BIT;
    return (lw_few_bytes){.head = {word}};
}

/* Writes all LW_FEW_BYTES. */
LW_INLINE void lw_few_store(char *room, lw_few_bytes bytes)
{
    memcpy(room, &bytes.head, sizeof bytes.head);
    memcpy(room + sizeof bytes.head, &bytes.tail, sizeof bytes.tail);
}

LW_INLINE bool lw_few_are_ascii(lw_few_bytes bytes)
{
    return !((bytes.head[0] | bytes.head[1] | bytes.tail) & UINT64_C(0x8080808080808080));
}

/* Whether memory that is kept for reuse is enough for `size` bytes, and not wasteful. */
LW_INLINE bool lw_room_suits(size_t room, size_t size)
{
    enum { KEPT_HOWEVER_EMPTY = 65536 };
    return size <= room && (room <= KEPT_HOWEVER_EMPTY || size >= room / 4);
}

/* Copies the text and ends it. The two may overlap, and the room is at least LW_FEW_BYTES. */
LW_INLINE void lw_write_text(char *room, const char *text, size_t length)
{
    if (length < LW_FEW_BYTES) {
        lw_few_store(room, lw_few_load(text, length));
    } else {
        memmove(room, text, length);
        room[length] = '\0';
    }
}

#endif
