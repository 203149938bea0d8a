#include "stress/generator/samples.h"

#include "stress/calls/digest.h"
#include "stress/calls/slots.h"
#include "stress/count.h"
#include "stress/text/names.h"
#include "stress/text/text.h"

#include <stdlib.h>
#include <string.h>

/* In a form, W is a word, D a digit from 1 to 9, and H eight hex digits. Paths are relative, so
 * that they lead into the scratch folder. */
typedef struct theme {
    const char *names; /* of the parameters that probably want it */
    const char *text;
    const char *integer;
    const char *real;
} theme;

static const theme themes[THEMES] = {
    {"", "W W W W", "D", "D.D"},
    {"num digit amount count size", "DDD", "DD", "DD.5"},
    {"hex", "HH", "1", "0.D"},
    {"", "W", "DDD", "DDD"},
    {"csv fields", "W,W,W;W:W", "D", "D"},
    {"", "HHHH", "DDDD", "-D.D"},
    {"file path dir folder", "W.txt", "2", "0.0D"},
    {"date", "202D-0D-1D", "1DDDDDDDDD", "1DDDDDDDDD"},
    {"", "D.DD", "-D", "-0.D"},
    {"delim sep", ",", "3", "1"},
    {"", "HHHHHHHH", "16", "2"},
    {"", "H", "8", "0.5"},
    {"", "HHHHHH", "32", "10"},
    {"option setting", "W=W", "DDDDD", "DeD"},
    {"json", "{\"W\": [D, \"W\"]}", "64", "De-D"},
    {"xml html", "<a id=\"D\"><b>W</b></a>", "10", "100"},
    {"expr formula", "D + D * D", "DD", "D"},
    {"mode", "w", "4", "4"},
    {"base64 b64", "bGFuZXdheSEDDA==", "D", "D"},
    {"sql statement query", "SELECT D", "D", "D"},
};

static const theme edges[EDGES] = {
    {"", "", "0", "0"},
    {"", " ", "-1", "-1"},
    {"", "0", "255", "1e-300"},
    {"", "-1", "65536", "1e300"},
    {"", "Z\u00fcrich \u65e5\u672c \U0001F6A6", "2147483647", "inf"},
    {"", "  W  'W' \\ \"W\"  ", "-2147483648", "nan"},
    {"", "99999999999999999999", "9223372036854775807", "-inf"},
    {"", "%s%d%%", "-9223372036854775808", "-0.0"},
};

static size_t draw(sample *from, size_t bound)
{
    return (random_below(&from->random, bound) + from->turn) % bound;
}

static void write_hex(FILE *out, size_t digits, sample *from)
{
    while (digits-- > 0)
        fputc("0123456789ABCDEF"[draw(from, 16)], out);
}

static void write_form(FILE *out, const char *form, sample *from)
{
    static const char *const vocabulary[] = {"amber", "bridge", "cedar",   "delta", "elm",  "fjord",
                                             "grove", "harbor", "isthmus", "jetty", "kiln", "lane"};
    for (; *form; form++) {
        if (*form == 'W')
            fputs(vocabulary[draw(from, COUNT(vocabulary))], out);
        else if (*form == 'D')
            fputc('1' + (int)draw(from, 9), out);
        else if (*form == 'H')
            write_hex(out, 8, from);
        else
            fputc(*form, out);
    }
}

/* What a plugin scans with "%d-%d" is likelier to be "3-7". */
static void write_filled(FILE *out, const char *format, sample *from)
{
    for (; *format; format++) {
        size_t flags = *format == '%' ? strspn(format + 1, "0123456789.*hljz") : 0;
        if (*format != '%' || !format[flags + 1] || !strchr("diuxfgs", format[flags + 1])) {
            fputc(*format, out);
            continue;
        }
        format += flags + 1;
        write_form(out, *format == 's' ? "W" : "D", from);
    }
}

static const theme *theme_of(const char *name, const sample *wanted)
{
    if (wanted->kind == SAMPLE_EDGE)
        return &edges[wanted->number % EDGES];
    if (wanted->kind == SAMPLE_THEMED)
        return &themes[wanted->number % THEMES];
    for (size_t i = 0; i < THEMES; i++)
        if (name_suggests(name, themes[i].names))
            return &themes[i];
    return &themes[0];
}

static void write_string(FILE *out, const char *name, sample *wanted)
{
    if (wanted->kind == SAMPLE_TEXT)
        write_filled(out, wanted->text, wanted);
    else if (wanted->kind == SAMPLE_SIZED)
        write_hex(out, wanted->number, wanted);
    else
        write_form(out, theme_of(name, wanted)->text, wanted);
}

static void write_binary(FILE *out, sample *wanted)
{
    static const size_t sizes[] = {16, 8, 32, 4, 64, 1, 24, 20};
    if (wanted->kind == SAMPLE_TEXT)
        for (const char *at = wanted->text; *at; at++)
            fprintf(out, "%02x", (unsigned char)*at);
    else if (wanted->kind == SAMPLE_SIZED || wanted->kind == SAMPLE_EDGE)
        write_hex(out, 2 * wanted->number, wanted);
    else
        write_hex(out, 2 * sizes[wanted->number % COUNT(sizes)], wanted);
}

static void write_scalar(FILE *out, const char *name, lw_kind kind, sample *wanted)
{
    const theme *forms = theme_of("", wanted);
    if (kind == LW_KIND_STRING)
        write_string(out, name, wanted);
    else if (kind == LW_KIND_BINARY)
        write_binary(out, wanted);
    else if (kind == LW_KIND_BOOLEAN)
        fputc('0' + (int)draw(wanted, 2), out);
    else if (wanted->kind == SAMPLE_TEXT)
        fputs(wanted->text, out);
    else if (kind != LW_KIND_OBJECT)
        write_form(out, kind == LW_KIND_FLOAT ? forms->real : forms->integer, wanted);
}

static char *make_word(const char *name, lw_type type, sample *wanted);

/* Only the outermost dimension takes the size, and objects in it are blank. */
static bool write_array(FILE *out, const char *name, lw_type type, sample *wanted)
{
    enum { MOST_ELEMENTS = 300, DEEPEST = 4 };
    bool sized = wanted->kind == SAMPLE_SIZED || wanted->kind == SAMPLE_EDGE;
    size_t count = sized ? wanted->number % MOST_ELEMENTS : 3 + draw(wanted, 2);
    if (wanted->kind == SAMPLE_SIZED || type.kind == LW_KIND_OBJECT)
        wanted->kind = SAMPLE_PLAIN;
    fputc('[', out);
    for (size_t i = 0; i < (type.dimensions > DEEPEST ? 1 : count); i++) {
        char *element = make_word(name, element_type(type), wanted);
        if (!element)
            return false;
        bool quoted = type.dimensions == 1 && (type.kind == LW_KIND_STRING || !*element);
        fprintf(out, "%s%s", i ? ", " : "", quoted ? "\"" : "");
        text_write(out, element, strlen(element), quoted ? TEXT_QUOTED : TEXT_LINE);
        fputs(quoted ? "\"" : "", out);
        free(element);
    }
    fputc(']', out);
    return true;
}

static char *make_word(const char *name, lw_type type, sample *wanted)
{
    char *word;
    size_t length;
    FILE *out = open_memstream(&word, &length);
    if (!out)
        return NULL;
    bool whole = true;
    if (type.dimensions)
        whole = write_array(out, name, type, wanted);
    else
        write_scalar(out, name, type.kind, wanted);
    word = text_finish(out, &word);
    if (whole)
        return word;
    free(word);
    return NULL;
}

char *sample_word(const lw_parameter *parameter, sample wanted)
{
    return make_word(parameter->name, parameter->type, &wanted);
}
