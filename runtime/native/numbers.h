/* Numbers between values and C. */
#ifndef LW_RUNTIME_NATIVE_NUMBERS_H
#define LW_RUNTIME_NATIVE_NUMBERS_H

#include "runtime/native/binding.h"
#include "runtime/value.h"

#include <math.h>

/* False if the slot's type cannot hold the number. The value may be NULL. */
LW_INLINE bool lw_number_to_c(const lw_slot *slot, const lw_value *value, lw_word *word)
{
    if (slot->as.kind != LW_KIND_FLOAT) {
        word->integer = LW_LIKELY(value) ? value->integer : 0;
        return (uint64_t)word->integer - (uint64_t)slot->least <= slot->range;
    }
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

LW_INLINE int64_t lw_integer_from_c(const lw_slot *slot, lw_word word)
{
    uint64_t least = (uint64_t)slot->least;
    return (int64_t)((((uint64_t)word.integer - least) & slot->range) + least);
}

LW_INLINE double lw_real_from_c(const lw_slot *slot, lw_word word)
{
    return slot->as.c.width == sizeof(double) ? word.real : word.single;
}

#endif
