/* What a value really holds. Its slots are independent, and a plugin may fill any of them,
 * whatever type it declares. */
#ifndef STRESS_CALLS_SLOTS_H
#define STRESS_CALLS_SLOTS_H

#include <laneway/proc.h>

#include <stdbool.h>
#include <stdint.h>

typedef enum slot {
    SLOT_STRING,
    SLOT_INT,
    SLOT_FLOAT,
    SLOT_BINARY,
    SLOT_ARRAY,
    SLOT_CLASS,
    SLOT_NONE /* also the number of slots */
} slot;

/* "string", "int" and so on. */
const char *slot_name(slot which);

/* Where a value of this type belongs; SLOT_NONE for .void and objects. */
slot slot_declared(lw_type type);

/* The parameter that takes argument `index`. */
const lw_parameter *parameter_at(const lw_signature *signature, size_t index);

/* The type of an array's elements. */
lw_type element_type(lw_type type);

/* These tell -0.0 from 0.0, and a NaN equals itself. */
uint64_t float_bits(const lw_value *value);

/* Whether the slot differs from a blank value's. */
bool slot_is_set(const lw_value *value, slot which);

unsigned slots_set(const lw_value *value);

bool is_null_pointer(const lw_value *value);

/* The declared slot, unless that is blank and another is set; none for a null pointer. */
slot slot_shown(const lw_value *value, lw_type type);

#endif
