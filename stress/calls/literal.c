/* From values to text. */
#include "stress/calls/notation.h"
#include "stress/text/text.h"

#include <float.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static void write_quoted(FILE *out, const char *text, size_t length)
{
    fputc('"', out);
    text_write(out, text, length, TEXT_QUOTED);
    fputc('"', out);
}

/* Uses no more digits than it takes to read back the same number. */
static void write_float(FILE *out, double number)
{
    char text[32];
    locale_t previous = uselocale(text_locale());
    for (int digits = DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, number);
        if (strtod(text, NULL) == number)
            break;
    }
    uselocale(previous);
    fputs(text, out);
}

static void write_int(FILE *out, int64_t number, lw_type type)
{
    if (type.c && type.kind == LW_KIND_OBJECT)
        fprintf(out, "0x%" PRIx64, (uint64_t)number);
    else if (type.c && !type.c->is_signed)
        fprintf(out, "%" PRIu64, (uint64_t)number);
    else
        fprintf(out, "%" PRId64, number);
}

static void write_hex(FILE *out, const lw_value *value, lw_type type)
{
    size_t length = 0;
    const unsigned char *bytes = lw_get_payload(value, &length, NULL);
    /* A large struct is mostly the zeros that it was padded with, and will be again. */
    enum { LARGE = 1024 };
    bool is_padded = type.c && type.kind == LW_KIND_OBJECT && length > LARGE;
    while (is_padded && length > 1 && bytes[length - 1] == 0)
        length--;
    static const char digits[] = "0123456789abcdef";
    flockfile(out);
    for (size_t i = 0; i < length; i++) {
        putc_unlocked(digits[bytes[i] >> 4], out);
        putc_unlocked(digits[bytes[i] & 0xF], out);
    }
    funlockfile(out);
}

static void write_array(FILE *out, lw_value *value, lw_type type)
{
    fputc('[', out);
    for (size_t i = 0; i < lw_child_count(value); i++) {
        fputs(i ? ", " : "", out);
        value_write(out, lw_child(value, i), element_type(type));
    }
    fputc(']', out);
}

static void write_slot(FILE *out, lw_value *value, lw_type type, slot which)
{
    switch (which) {
    case SLOT_STRING:
        write_quoted(out, lw_get_string(value), lw_get_string_length(value));
        break;
    case SLOT_INT:
        write_int(out, lw_get_int(value), type);
        break;
    case SLOT_FLOAT:
        write_float(out, lw_get_float(value));
        break;
    case SLOT_BINARY:
        write_hex(out, value, type);
        break;
    case SLOT_ARRAY:
        write_array(out, value, type);
        break;
    case SLOT_CLASS:
        write_quoted(out, lw_get_class(value), strlen(lw_get_class(value)));
        break;
    case SLOT_NONE:
        break;
    }
}

static void write_named_slots(FILE *out, lw_value *value, lw_type type)
{
    const char *separator = "{";
    for (slot each = 0; each < SLOT_NONE; each++) {
        if (slot_is_set(value, each)) {
            fprintf(out, "%s%s ", separator, slot_name(each));
            write_slot(out, value, type, each);
            separator = ", ";
        }
    }
    fputc('}', out);
}

void value_write(FILE *out, lw_value *value, lw_type type)
{
    slot shown = slot_shown(value, type);
    if (type.c && is_null_pointer(value))
        fputs("NULL", out);
    else if (!type.c && (slots_set(value) > 1 || shown != slot_declared(type)))
        write_named_slots(out, value, type);
    else if (shown == SLOT_NONE || (shown == SLOT_BINARY && !slot_is_set(value, shown)))
        fputs("\"\"", out);
    else
        write_slot(out, value, type, shown);
}

char *value_literal(lw_value *value, lw_type type)
{
    char *text;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    if (!out)
        return NULL;
    value_write(out, value, type);
    return text_finish(out, &text);
}

char *slot_literal(lw_value *value, lw_type type, slot which)
{
    char *text;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    if (!out)
        return NULL;
    write_slot(out, value, type, which);
    return text_finish(out, &text);
}
