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

lw_type element_type(lw_type type)
{
    if (!type.dimensions)
        return (lw_type){.text = ".object", .kind = LW_KIND_OBJECT};
    type.dimensions--;
    return type;
}

static uint64_t float_bits(const lw_value *value)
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

/* One-to-one in each parameter, so inputs that differ in a single word never collide. */
uint64_t digest_number(uint64_t digest, uint64_t number)
{
    digest = ((digest ^ number) + 1) * 0x9E3779B97F4A7C15U;
    return digest ^ (digest >> 29);
}

size_t random_below(uint64_t *state, size_t bound)
{
    *state += 0x9E3779B97F4A7C15U;
    return digest_number(digest_number(*state, 0), 0) % bound;
}

uint64_t digest_bytes(uint64_t digest, const void *bytes, size_t length)
{
    digest = digest_number(digest, length);
    for (size_t at = 0; at < length; at += sizeof(uint64_t)) {
        uint64_t word = 0;
        size_t left = length - at;
        memcpy(&word, (const char *)bytes + at, left < sizeof word ? left : sizeof word);
        digest = digest_number(digest, word);
    }
    return digest;
}

uint64_t digest_value(uint64_t digest, lw_value *value)
{
    size_t length = 0;
    const void *payload = lw_get_payload(value, &length, NULL);
    const char *class_name = lw_get_class(value);
    size_t children = lw_child_count(value);

    digest = digest_number(digest, (uint64_t)lw_get_int(value));
    digest = digest_number(digest, float_bits(value));
    digest = digest_bytes(digest, lw_get_string(value), lw_get_string_length(value));
    digest = digest_bytes(digest, payload, length);
    digest = digest_bytes(digest, class_name, strlen(class_name));
    digest = digest_number(digest, children);
    for (size_t i = 0; i < children; i++)
        digest = digest_value(digest, lw_child(value, i));
    return digest;
}

/* Linux puts the heap, the stacks and position-independent code in this range. */
static uint64_t digest_struct(uint64_t digest, const char *bytes, size_t length)
{
    for (uint64_t word; length >= sizeof word; length -= sizeof word, bytes += sizeof word) {
        memcpy(&word, bytes, sizeof word);
        digest = digest_number(digest, word >> 40 && !(word >> 48) ? 1 : word);
    }
    return digest_bytes(digest, bytes, length);
}

uint64_t digest_typed(uint64_t digest, lw_value *value, lw_type type)
{
    if (!type.c || type.dimensions || (type.kind != LW_KIND_STRING && type.kind != LW_KIND_OBJECT))
        return digest_value(digest, value);
    size_t length = 0;
    const void *payload = lw_get_payload(value, &length, NULL);
    digest = digest_number(digest, is_null_pointer(value));
    digest = digest_number(digest, type.kind == LW_KIND_OBJECT && lw_get_int(value));
    digest = digest_bytes(digest, lw_get_string(value), lw_get_string_length(value));
    return type.kind == LW_KIND_OBJECT && length ? digest_struct(digest, payload, length)
                                                 : digest_bytes(digest, payload, length);
}
