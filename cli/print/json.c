#include "cli/print/json.h"

#include "cli/memory.h"
#include "stress/calls/notation.h"
#include "stress/text/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static json_t *json_bytes(const char *bytes, size_t length)
{
    if (text_span(bytes, length, TEXT_UNICODE) == length)
        return json_stringn_nocheck(bytes, length);
    char *text;
    size_t size;
    FILE *stream = allocated(open_memstream(&text, &size));
    text_write(stream, bytes, length, TEXT_UNICODE);
    text = allocated(text_finish(stream, &text));
    json_t *string = json_stringn(text, size);
    free(text);
    return string;
}

json_t *json_text(const char *text)
{
    return text ? json_bytes(text, strlen(text)) : json_null();
}

json_t *json_problem(const problem *why)
{
    static const char *const kinds[] = {
        [PROBLEM_USAGE] = "usage",         [PROBLEM_LOAD] = "load",
        [PROBLEM_PROCEDURE] = "procedure", [PROBLEM_ARGUMENT] = "argument",
        [PROBLEM_SYSTEM] = "system",       [PROBLEM_PLUGIN] = "plugin",
    };
    return json_pack("{ss ss? so}", "kind", kinds[why->kind], "status",
                     why->status == LW_OK ? NULL : lw_status_name(why->status), "message",
                     json_text(why->text));
}

static json_t *json_children(lw_value *value, lw_type type)
{
    json_t *array = json_array();
    for (size_t i = 0; i < lw_child_count(value); i++)
        json_array_append_new(array, json_value(allocated(lw_child(value, i)), element_type(type)));
    return array;
}

static json_t *json_literal(lw_value *value, lw_type type, slot which)
{
    char *literal = allocated(slot_literal(value, type, which));
    json_t *string = json_string(literal);
    free(literal);
    return string;
}

json_t *json_value(lw_value *value, lw_type type)
{
    int64_t whole = lw_get_int(value);
    double real = lw_get_float(value);
    switch (slot_shown(value, type)) {
    case SLOT_STRING:
        return json_bytes(lw_get_string(value), lw_get_string_length(value));
    case SLOT_INT:
        if (type.kind == LW_KIND_BOOLEAN && (whole == 0 || whole == 1))
            return json_boolean(whole);
        if (type.c && (type.kind == LW_KIND_OBJECT || (!type.c->is_signed && whole < 0)))
            return json_literal(value, type, SLOT_INT);
        return json_integer(whole);
    case SLOT_FLOAT:
        return isfinite(real) ? json_real(real) : json_literal(value, type, SLOT_FLOAT);
    case SLOT_BINARY:
        return json_literal(value, type, SLOT_BINARY);
    case SLOT_ARRAY:
        return json_children(value, type);
    case SLOT_CLASS:
        return json_text(lw_get_class(value));
    default:
        return json_null();
    }
}

static void write_document(FILE *out, json_t *document, size_t layout)
{
    json_dumpf(allocated(document), out, layout | JSON_ENSURE_ASCII);
    fputc('\n', out);
    json_decref(document);
}

void json_write(FILE *out, json_t *document)
{
    write_document(out, document, JSON_INDENT(2));
}

void json_write_line(FILE *out, json_t *document)
{
    write_document(out, document, JSON_INDENT(0));
}
