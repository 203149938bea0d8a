/* Numbers between values and C. */
#ifndef LW_RUNTIME_NATIVE_NUMBERS_H
#define LW_RUNTIME_NATIVE_NUMBERS_H

#include "runtime/native/binding.h"
#include "runtime/values/value.h"

#include <math.h>

/* These three give false if the slot's type cannot hold the number. The value may be NULL. */

LW_INLINE bool lw_integer_to_c(const lw_slot *slot, const lw_value *value, lw_word *word)
{
    word->integer = LW_LIKELY(value) ? value->integer : 0;
    return (uint64_t)word->integer - (uint64_t)slot->least <= slot->range;
}

LW_INLINE bool lw_real_to_c(const lw_slot *slot, const lw_value *value, lw_word *word)
{
    double real = LW_LIKELY(value) ? value->real : 0;
    if (slot->as.c.width == sizeof(double)) {
        word->real = real;
        return true;
    }
    /* Whole, since loading a word that was stored by halves stalls the processor. */
    lw_word narrow = {0};
    narrow.single = (float)real;
    *word = narrow;
    return !isinf(narrow.single) || isinf(real);
}

LW_INLINE bool lw_number_to_c(const lw_slot *slot, const lw_value *value, lw_word *word)
{
    return slot->as.kind == LW_KIND_FLOAT ? lw_real_to_c(slot, value, word)
                                          : lw_integer_to_c(slot, value, word);
}

/* Those of a word that the number takes up. */
LW_INLINE uint64_t lw_bits_of(const lw_slot *slot)
{
    return UINT64_MAX >> (64 - CHAR_BIT * slot->as.c.width);
}

/* Leaves any payload alone, since a buffer may have been lent from it. */
LW_INLINE void lw_number_from_c(const lw_slot *slot, lw_word word, lw_value *value)
{
    uint64_t least = (uint64_t)slot->least;
    if (slot->as.kind == LW_KIND_FLOAT)
        value->real = slot->as.c.width == sizeof(double) ? word.real : word.single;
    else
        value->integer = (int64_t)((((uint64_t)word.integer - least) & slot->range) + least);
}

#endif
