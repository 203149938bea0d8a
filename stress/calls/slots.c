#include "stress/calls/slots.h"

#include <string.h>

const char *slot_name(slot which)
{
    static const char *const names[] = {
        [SLOT_STRING] = "string", [SLOT_INT] = "int",     [SLOT_FLOAT] = "float",
        [SLOT_BINARY] = "binary", [SLOT_ARRAY] = "array", [SLOT_CLASS] = "class",
        [SLOT_NONE] = "none",
    };
    return names[which];
}

slot slot_declared(lw_type type)
{
    static const slot by_kind[] = {
        [LW_KIND_VOID] = SLOT_NONE,      [LW_KIND_INT] = SLOT_INT,
        [LW_KIND_FLOAT] = SLOT_FLOAT,    [LW_KIND_STRING] = SLOT_STRING,
        [LW_KIND_BINARY] = SLOT_BINARY,  [LW_KIND_BOOLEAN] = SLOT_INT,
        [LW_KIND_DECIMAL] = SLOT_STRING, [LW_KIND_OBJECT] = SLOT_NONE,
    };
    return type.dimensions ? SLOT_ARRAY : by_kind[type.kind];
}

const lw_parameter *parameter_at(const lw_signature *signature, size_t index)
{
    return &signature->parameters[index < signature->count ? index : signature->count - 1];
}

lw_type element_type(lw_type type)
{
    if (!type.dimensions)
        return (lw_type){.text = ".object", .kind = LW_KIND_OBJECT};
    type.dimensions--;
    return type;
}

uint64_t float_bits(const lw_value *value)
{
    double number = lw_get_float(value);
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

bool slot_is_set(const lw_value *value, slot which)
{
    size_t length = 0;
    const lw_payload_hooks *hooks = NULL;
    switch (which) {
    case SLOT_STRING:
        return lw_get_string_length(value) > 0;
    case SLOT_INT:
        return lw_get_int(value) != 0;
    case SLOT_FLOAT:
        return float_bits(value) != 0;
    case SLOT_BINARY:
        lw_get_payload(value, &length, &hooks);
        return length > 0 || hooks;
    case SLOT_ARRAY:
        return lw_child_count(value) > 0;
    case SLOT_CLASS:
        return *lw_get_class(value) != '\0';
    default:
        return false;
    }
}

unsigned slots_set(const lw_value *value)
{
    unsigned count = 0;
    for (slot each = 0; each < SLOT_NONE; each++)
        count += slot_is_set(value, each);
    return count;
}

bool is_null_pointer(const lw_value *value)
{
    return strcmp(lw_get_class(value), LW_NULL_CLASS) == 0;
}

slot slot_shown(const lw_value *value, lw_type type)
{
    slot declared = slot_declared(type);
    if (type.c && is_null_pointer(value))
        return SLOT_NONE;
    /* A C string's int is its address, which says nothing of the result. */
    if (type.c && type.kind == LW_KIND_STRING && !slot_is_set(value, SLOT_BINARY))
        return declared;
    if (slot_is_set(value, declared))
        return declared;
    for (slot each = 0; each < SLOT_NONE; each++)
        if (slot_is_set(value, each))
            return each;
    return declared;
}
