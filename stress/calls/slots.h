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

/* The type of an array's elements. */
lw_type element_type(lw_type type);

/* Whether the slot differs from a blank value's. */
bool slot_is_set(const lw_value *value, slot which);

unsigned slots_set(const lw_value *value);

bool is_null_pointer(const lw_value *value);

/* The declared slot, unless that is blank and another is set; none for a null pointer. */
slot slot_shown(const lw_value *value, lw_type type);

/* Mixes every slot, and every child's, into a 64-bit hash. Allocates nothing of its own. */
uint64_t digest_value(uint64_t digest, lw_value *value);
uint64_t digest_bytes(uint64_t digest, const void *bytes, size_t length);
uint64_t digest_number(uint64_t digest, uint64_t number);

/* As digest_value, but leaves out the addresses that a C function gives, which vary. */
uint64_t digest_typed(uint64_t digest, lw_value *value, lw_type type);

/* The numbers depend only on the state, so that a run can be repeated. */
size_t random_below(uint64_t *state, size_t bound);

#endif
