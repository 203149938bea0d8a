#include "stress/calls/digest.h"

#include "stress/calls/slots.h"

#include <string.h>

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
