/* Whether a byte of UTF-8 is in order depends only on the three before it. So sixteen are judged at
 * once, without a branch, in the compiler's portable vectors. */
#include "runtime/values/utf8.h"

#include "runtime/values/bytes.h"

#include <stdint.h>
#include <string.h>

/* The bytes are signed, because SSE2 compares only those. */
typedef int8_t block __attribute__((vector_size(16)));
typedef unsigned __int128 wide;

enum { BLOCK = sizeof(block), STRIDE = 4 * BLOCK };

LW_INLINE block load(const char *bytes)
{
    block loaded;
    memcpy(&loaded, bytes, BLOCK);
    return loaded;
}

LW_INLINE bool any_top_bit(block bytes)
{
    uint64_t halves[2];
    memcpy(halves, &bytes, BLOCK);
    return (halves[0] | halves[1]) & UINT64_C(0x8080808080808080);
}

/* These give the answer for each byte in its top bit. `bound` is above 0x80. */
LW_INLINE block at_least(block bytes, uint8_t bound)
{
    return bytes & (bytes > (int8_t)(bound - 1));
}

LW_INLINE block equal(block bytes, uint8_t byte)
{
    return bytes == (int8_t)byte;
}

/* `last`, `second` and `third` are the bytes one, two and three before. */
LW_INLINE block faults_in(block byte, block last, block second, block third)
{
    block must_continue = at_least(last, 0xC0) | at_least(second, 0xE0) | at_least(third, 0xF0);
    block continues = byte < (int8_t)0xC0;
    block below_90 = byte < (int8_t)0x90;
    block below_a0 = byte < (int8_t)0xA0;
    block overlong =
        equal(byte | 1, 0xC1) | (equal(last, 0xE0) & below_a0) | (equal(last, 0xF0) & below_90);
    block surrogate = equal(last, 0xED) & ~below_a0;
    block too_high = at_least(byte, 0xF5) | (equal(last, 0xF4) & ~below_90);
    return (must_continue ^ continues) | overlong | surrogate | too_high;
}

/* By way of its words, or the compiler would pass it through memory. */
LW_INLINE block as_block(wide bytes)
{
    return (block)(lw_two_words){(uint64_t)bytes, (uint64_t)(bytes >> 64)};
}

LW_INLINE wide load_wide(const char *bytes)
{
    return lw_load_word(bytes, 8) | (wide)lw_load_word(bytes + 8, 8) << 64;
}

/* A block that may start before the text or end after it, where there are taken to be NULs. */
LW_INLINE block load_padded(const char *text, ptrdiff_t length, ptrdiff_t at)
{
    if (at < 0)
        return as_block(load_wide(text) << -at * CHAR_BIT);
    if (at > length - BLOCK)
        return as_block(load_wide(text + length - BLOCK) >> (at - (length - BLOCK)) * CHAR_BIT);
    return load(text + at);
}

LW_INLINE block faults_at_edge(const char *text, ptrdiff_t length, ptrdiff_t at)
{
    return faults_in(load_padded(text, length, at), load_padded(text, length, at - 1),
                     load_padded(text, length, at - 2), load_padded(text, length, at - 3));
}

/* A length of text that is all ASCII, though there may be more. */
static size_t skip_ascii(const char *text, size_t length)
{
    size_t at = 0;
    for (; length - at >= STRIDE; at += STRIDE) {
        const char *bytes = text + at;
        if (any_top_bit(load(bytes) | load(bytes + BLOCK) | load(bytes + 2 * (size_t)BLOCK) |
                        load(bytes + 3 * (size_t)BLOCK)))
            return at;
    }
    for (; length - at >= BLOCK; at += BLOCK)
        if (any_top_bit(load(text + at)))
            return at;
    return any_top_bit(load(text + length - BLOCK)) ? at : length;
}

/* The text is at least a block long. The last block has one NUL, to find a sequence cut short. */
static bool is_valid(const char *text, size_t length)
{
    size_t ascii = skip_ascii(text, length);
    if (ascii == length)
        return true;
    ptrdiff_t end = (ptrdiff_t)length;
    block faults = faults_at_edge(text, end, 0) | faults_at_edge(text, end, end - BLOCK + 1);
    for (const char *at = text + (ascii ? ascii : BLOCK); text + length - at >= BLOCK; at += BLOCK)
        faults |= faults_in(load(at), load(at - 1), load(at - 2), load(at - 3));
    return !any_top_bit(faults);
}

bool lw_is_utf8(const char *text, size_t length)
{
    if (length >= BLOCK)
        return is_valid(text, length);
    char padded[LW_FEW_BYTES];
    lw_few_store(padded, lw_few_load(text, length));
    return is_valid(padded, BLOCK);
}
