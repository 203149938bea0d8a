/* Reading and writing the host's values. A value holds an int, a float, a string, a payload and
 * children independently, and nothing converts. A NULL handle reads as 0 or "", and ignores writes.
 *
 * A macro that is a block may be used with or without a semicolon. */
#ifndef RXPA_REGISTERS_H
#define RXPA_REGISTERS_H

#include "forms.h"

#include <inttypes.h>

#define REGISTER rxpa_attribute_value

#define RXINTEGER_MIN INT64_MIN
#define RXINTEGER_MAX INT64_MAX
#define RXINTEGER_PRI PRId64

#define GETINT(value) RXPA_HELPER_(getint)(value)
#define SETINT(value, number) RXPA_HELPER_(setint)(value, number)
#define GETFLOAT(value) RXPA_HELPER_(getfloat)(value)
#define SETFLOAT(value, number) RXPA_HELPER_(setfloat)(value, number)

/* A writable copy, which lasts until the procedure returns. */
#define GETSTRING(value) RXPA_HELPER_(getstring)(value)
/* Copies the text, which must be UTF-8. */
#define SETSTRING(value, text) RXPA_HELPER_(setstring)(value, text)

/* The bytes in place, or NULL. Any of the three results may be NULL. */
#define GETNATIVEPAYLOAD(value, length, ops, flags)                                                \
    RXPA_HELPER_(getnativepayload)(value, length, ops, flags)
/* Copies the bytes, and gives 0 or -1. With NULL ops they are `.binary` data. */
#define SETNATIVEPAYLOAD(value, bytes, length, ops, flags)                                         \
    RXPA_HELPER_(setnativepayload)(value, bytes, length, ops, flags)

/* Children count from 0. GETATTR and INSERTATTR give NULL for a bad index; the others ignore it. */
#define GETNUMATTRS(value) RXPA_HELPER_(getnumattrs)(value)
#define SETNUMATTRS(value, count) RXPA_HELPER_(setnumattrs)(value, count)
#define GETATTR(value, index) RXPA_HELPER_(getattr)(value, index)
#define INSERTATTR(value, index) RXPA_HELPER_(insertattr)(value, index)
#define REMOVEATTR(value, index) RXPA_HELPER_(removeattr)(value, index)
#define SWAPATTRS(value, first, second) RXPA_HELPER_(swapattrs)(value, first, second)

/* An array's items are its children. */
#define GETARRAYHI(array) GETNUMATTRS(array)
#define SETARRAYHI(array, count) SETNUMATTRS(array, count)
#define SWAPARRAY(array, first, second) SWAPATTRS(array, first, second)
#define GETIARRAY(array, index) GETINT(GETATTR(array, index))
#define GETFARRAY(array, index) GETFLOAT(GETATTR(array, index))
#define GETSARRAY(array, index) GETSTRING(GETATTR(array, index))
#define SETIARRAY(array, index, number) SETINT(GETATTR(array, index), number)
#define SETFARRAY(array, index, number) SETFLOAT(GETATTR(array, index), number)
#define SETSARRAY(array, index, text) SETSTRING(GETATTR(array, index), text)

/* These make `index` the last item, whether that grows the array or cuts it short. */
#define PUSHIARRAY(array, index, number) RXPA_PUSH_(SETIARRAY, array, index, number)
#define PUSHFARRAY(array, index, number) RXPA_PUSH_(SETFARRAY, array, index, number)
#define PUSHSARRAY(array, index, text) RXPA_PUSH_(SETSARRAY, array, index, text)
#define RXPA_PUSH_(set, array, index, item)                                                        \
    {                                                                                              \
        REGISTER rxpa_array_ = (array);                                                            \
        rxinteger rxpa_index_ = (index);                                                           \
        SETARRAYHI(rxpa_array_, rxpa_index_ + 1);                                                  \
        set(rxpa_array_, rxpa_index_, item);                                                       \
    }

#define INSERTSARRAY(array, index, text)                                                           \
    {                                                                                              \
        REGISTER rxpa_item_ = INSERTATTR(array, index);                                            \
        SETSTRING(rxpa_item_, text);                                                               \
    }

#endif
