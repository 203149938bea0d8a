/* Moving one value into another, which is how every result but a number is delivered. */
#ifndef LW_RUNTIME_VALUES_MOVE_H
#define LW_RUNTIME_VALUES_MOVE_H

#include "runtime/values/value_text.h"

/* Moves the payload and the members; or changes nothing, if they would be too deep there. */
lw_status lw_value_move_parts(lw_value *destination, lw_value *source);

/* Replaces all of `destination` with what `source` holds, and leaves `source` blank. Neither is
 * inside the other. */
LW_INLINE lw_status lw_value_move(lw_value *destination, lw_value *source)
{
    uint16_t holds = source->holds;
    if ((holds | destination->holds) & LW_HOLDS_PARTS) {
        lw_status status = lw_value_move_parts(destination, source);
        if (LW_UNLIKELY(status != LW_OK))
            return status;
    }
    if (source->length | destination->length)
        lw_text_move(destination, source);
    destination->integer = source->integer;
    destination->real = source->real;
    destination->holds = holds;
    source->integer = 0;
    source->real = 0;
    source->holds = 0;
    return LW_OK;
}

#endif
