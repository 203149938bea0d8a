/* From text to values. */
#include "stress/calls/notation.h"
#include "stress/text/text.h"
#include "stress/text/words.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char digits[] = "0123456789";
static const char hex_digits[] = "0123456789abcdefABCDEF";

static bool reject(problem *why, const char *text, const char *complaint)
{
    enum { SHOWN = 60 };
    return problem_set(why, PROBLEM_ARGUMENT, "'%.*s%s' %s", SHOWN, text,
                       strlen(text) > SHOWN ? "..." : "", complaint);
}

static bool stored(lw_status status, problem *why)
{
    return status == LW_OK || problem_set(why, PROBLEM_ARGUMENT, "%s", lw_status_text(status));
}

static const char *after_sign(const char *text)
{
    return text + (*text == '+' || *text == '-');
}

static bool is_integer(const char *text)
{
    text = after_sign(text);
    return *text && !text[strspn(text, digits)];
}

static bool is_decimal(const char *text)
{
    text = after_sign(text);
    size_t whole = strspn(text, digits);
    text += whole + (text[whole] == '.');
    size_t fraction = strspn(text, digits);
    text += fraction;
    if (whole + fraction == 0)
        return false;
    return !*text || ((*text == 'e' || *text == 'E') && is_integer(text + 1));
}

static int hex_value(char digit)
{
    return (digit & 0xF) + (digit > '9' ? 9 : 0);
}

static char hex_byte(const char *text)
{
    return (char)(hex_value(text[0]) << 4 | hex_value(text[1]));
}

static bool parse_int(lw_value *value, const char *text, problem *why)
{
    if (!is_integer(text))
        return reject(why, text, "is not an integer");
    errno = 0;
    int64_t number = strtoimax(text, NULL, 10);
    if (errno == ERANGE)
        return reject(why, text, "does not fit in a 64-bit integer");
    lw_set_int(value, number);
    return true;
}

static bool parse_float(lw_value *value, const char *text, problem *why)
{
    char *end;
    locale_t previous = uselocale(text_locale());
    errno = 0;
    double number = strtod(text, &end);
    bool out_of_range = errno == ERANGE && (number == 0 || isinf(number));
    uselocale(previous);

    if (end == text || *end || strchr(BLANKS, *text))
        return reject(why, text, "is not a number");
    if (out_of_range)
        return reject(why, text, "is out of a float's range");
    lw_set_float(value, number);
    return true;
}

static bool parse_boolean(lw_value *value, const char *text, problem *why)
{
    bool truth = strcmp(text, "1") == 0 || strcasecmp(text, "true") == 0;
    if (!truth && strcmp(text, "0") != 0 && strcasecmp(text, "false") != 0)
        return reject(why, text, "is not 1, 0, true or false");
    lw_set_int(value, truth);
    return true;
}

static bool parse_binary(lw_value *value, const char *text, problem *why)
{
    size_t length = strspn(text, hex_digits);
    if (text[length] || length % 2)
        return reject(why, text, "is not pairs of hex digits");
    char *bytes = malloc(length / 2 + 1);
    if (!bytes)
        return problem_no_memory(why);
    for (size_t i = 0; i < length / 2; i++)
        bytes[i] = hex_byte(text + 2 * i);
    lw_status status = lw_set_payload(value, bytes, length / 2, NULL);
    free(bytes);
    return stored(status, why);
}

/* `text` is terminated as well as counted. */
static bool parse_scalar(lw_value *value, lw_kind kind, const char *text, size_t length,
                         problem *why)
{
    if (kind != LW_KIND_STRING && strlen(text) != length)
        return reject(why, text, "is followed by a NUL, which only a string can hold");
    if (kind == LW_KIND_DECIMAL && !is_decimal(text))
        return reject(why, text, "is not a decimal number");
    switch (kind) {
    case LW_KIND_INT:
        return parse_int(value, text, why);
    case LW_KIND_FLOAT:
        return parse_float(value, text, why);
    case LW_KIND_BOOLEAN:
        return parse_boolean(value, text, why);
    case LW_KIND_BINARY:
        return parse_binary(value, text, why);
    case LW_KIND_DECIMAL:
    case LW_KIND_STRING:
        return stored(lw_set_string_n(value, text, length), why);
    default:
        return length == 0 || reject(why, text,
                                     "cannot be an object; '' gives a blank one, and "
                                     "'rxsig1|NAME|TYPE|ARGUMENTS' one with that method");
    }
}

static bool has_hex_prefix(const char *text)
{
    return text[0] == '0' && (text[1] == 'x' || text[1] == 'X') && text[2] &&
           !text[2 + strspn(text + 2, hex_digits)];
}

static bool parse_c_integer(lw_value *value, unsigned width, bool is_signed, const char *text,
                            problem *why)
{
    bool is_hex = has_hex_prefix(after_sign(text));
    if (!is_hex && !is_integer(text))
        return reject(why, text, "is not an integer");
    errno = 0;
    uint64_t size = strtoumax(after_sign(text), NULL, is_hex ? 16 : 10);
    uint64_t most = UINT64_MAX >> (64 - 8 * width + is_signed);
    uint64_t most_below = is_signed ? most + 1 : 0;
    if (errno == ERANGE || size > (*text == '-' ? most_below : most)) {
        reject(why, text, "is out of range: ");
        return problem_append(why, "the type holds %s%" PRIu64 " to %" PRIu64, is_signed ? "-" : "",
                              most_below, most);
    }
    lw_set_int(value, (int64_t)(*text == '-' ? -size : size));
    return true;
}

static bool parse_element(lw_value *value, lw_type type, const char *text, size_t length,
                          problem *why)
{
    if (type.c && type.kind == LW_KIND_INT)
        return parse_c_integer(value, type.c->width, type.c->is_signed, text, why);
    if (!parse_scalar(value, type.kind, text, length, why))
        return false;
    double real = lw_get_float(value);
    return !type.c || type.c->width != sizeof(float) || isinf(real) || !isinf((float)real) ||
           reject(why, text, "is out of range for a C float");
}

/* Bytes are hex if they can be, and else text; a backslash in front makes them text. */
static bool parse_c_bytes(lw_value *value, lw_type type, const char *text, problem *why)
{
    size_t length = strlen(text);
    if (type.kind == LW_KIND_OBJECT && has_hex_prefix(text))
        return parse_c_integer(value, sizeof(void *), false, text, why);
    if (strspn(text, hex_digits) == length && length % 2 == 0)
        return parse_binary(value, text, why);
    bool is_escaped = *text == '\\';
    return stored(lw_set_payload(value, text + is_escaped, length - is_escaped, NULL), why);
}

/* Says in `parsed` whether the text was one that only a C pointer can take. */
static bool parse_c_pointer(lw_value *value, lw_type type, const char *text, bool *parsed,
                            problem *why)
{
    bool is_null_word = strcmp(text + strspn(text, "\\"), "NULL") == 0;
    bool is_zero = type.kind == LW_KIND_OBJECT && (!strcmp(text, "0") || !strcmp(text, "0x0"));
    *parsed = true;
    if ((is_null_word && *text != '\\') || is_zero)
        return stored(lw_set_class(value, LW_NULL_CLASS), why);
    if (type.kind == LW_KIND_BINARY || type.kind == LW_KIND_OBJECT)
        return parse_c_bytes(value, type, text, why);
    if (is_null_word && type.kind == LW_KIND_STRING && !type.dimensions)
        return stored(lw_set_string(value, text + 1), why);
    *parsed = !*text;
    return true;
}

typedef struct reader {
    const char *at;
    char *element; /* the latest, unquoted; it has room for the whole text */
    size_t length;
    problem *why;
} reader;

static void skip_blanks(reader *in)
{
    in->at += strspn(in->at, BLANKS);
}

static bool take(reader *in, char wanted)
{
    skip_blanks(in);
    if (*in->at != wanted)
        return false;
    in->at++;
    return true;
}

static bool expected(const reader *in, const char *what)
{
    if (!*in->at)
        return problem_set(in->why, PROBLEM_ARGUMENT, "expected %s, but the text ends", what);
    return problem_set(in->why, PROBLEM_ARGUMENT, "expected %s at '%.20s'", what, in->at);
}

static bool read_escape(reader *in, char *byte)
{
    static const char letters[] = "ntr\"\\";
    static const char meanings[] = "\n\t\r\"\\";
    const char *letter = memchr(letters, in->at[1], sizeof letters - 1);
    if (letter) {
        *byte = meanings[letter - letters];
        in->at += 2;
    } else if (in->at[1] == 'x' && isxdigit((unsigned char)in->at[2]) &&
               isxdigit((unsigned char)in->at[3])) {
        *byte = hex_byte(in->at + 2);
        in->at += 4;
    } else {
        return expected(in, "\\n, \\t, \\r, \\\", \\\\ or \\xNN");
    }
    return true;
}

static bool read_quoted(reader *in)
{
    for (in->length = 0; *in->at != '"'; in->length++) {
        if (!*in->at)
            return expected(in, "a closing quote");
        if (*in->at != '\\')
            in->element[in->length] = *in->at++;
        else if (!read_escape(in, &in->element[in->length]))
            return false;
    }
    in->at++;
    return true;
}

static bool read_bare(reader *in)
{
    in->length = strcspn(in->at, "[],\"");
    while (in->length && strchr(BLANKS, in->at[in->length - 1]))
        in->length--;
    if (!in->length)
        return expected(in, "an element");
    memcpy(in->element, in->at, in->length);
    in->at += in->length;
    return true;
}

static bool read_scalar(reader *in, lw_value *value, lw_type type)
{
    if (!(take(in, '"') ? read_quoted(in) : read_bare(in)))
        return false;
    in->element[in->length] = '\0';
    return parse_element(value, type, in->element, in->length, in->why);
}

static bool read_value(reader *in, lw_value *value, lw_type type)
{
    if (!type.dimensions)
        return read_scalar(in, value, type);
    if (!take(in, '['))
        return expected(in, "an array such as [a, b]");
    if (take(in, ']'))
        return true;
    do {
        size_t index = lw_child_count(value);
        if (!stored(lw_set_child_count(value, index + 1), in->why))
            return false;
        lw_value *child = lw_child(value, index);
        if (!child)
            return problem_no_memory(in->why);
        if (!read_value(in, child, element_type(type)))
            return false;
    } while (take(in, ','));
    return take(in, ']') || expected(in, "',' or ']'");
}

bool value_parse(lw_value *value, lw_type type, const char *text, problem *why)
{
    bool parsed = false;
    if (type.c && type.c->form != LW_C_NUMBER && !parse_c_pointer(value, type, text, &parsed, why))
        return false;
    if (parsed)
        return true;
    if (!type.dimensions)
        return parse_element(value, type, text, strlen(text), why);

    char *element = malloc(strlen(text) + 1);
    if (!element)
        return problem_no_memory(why);
    reader in = {.at = text, .element = element, .why = why};
    bool ok = read_value(&in, value, type) && (take(&in, '\0') || expected(&in, "nothing more"));
    free(element);
    return ok;
}
