#include "stress/text/text.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

enum { LAST_CODE_POINT = 0x10FFFF };

static locale_t utf8;

static void create_locale(void)
{
    utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
}

locale_t text_locale(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_locale);
    return utf8;
}

/* The size of the character at `bytes`; 0 if it is not valid. */
static size_t decode(const char *bytes, size_t length, wchar_t *character)
{
    mbstate_t state = {0};
    size_t size = mbrtowc(character, bytes, length, &state);
    if (size > length || *character > LAST_CODE_POINT)
        return 0;
    return size ? size : 1;
}

/* These count as printable, but reorder the rest of the line. */
static bool overrides_direction(wchar_t character)
{
    return (character >= 0x202A && character <= 0x202E) ||
           (character >= 0x2066 && character <= 0x2069);
}

static bool stays(wchar_t character, text_style style)
{
    if (style == TEXT_UNICODE)
        return true;
    if (character == '\n' || character == '\t')
        return style == TEXT_LINES;
    if (character == '"' || character == '\\')
        return style != TEXT_QUOTED;
    return iswprint((wint_t)character) && !overrides_direction(character);
}

/* Gives the columns written. */
static int escape(FILE *out, unsigned char byte, text_style style)
{
    if (style == TEXT_UNICODE) {
        fputs("\xEF\xBF\xBD", out);
        return 1;
    }
    switch (byte) {
    case '\n':
        return fprintf(out, "\\n");
    case '\t':
        return fprintf(out, "\\t");
    case '\r':
        return fprintf(out, "\\r");
    case '"':
    case '\\':
        return fprintf(out, "\\%c", byte);
    default:
        return fprintf(out, "\\x%02x", byte);
    }
}

/* Printable ASCII is most of any text, and needs no decoding. */
static bool is_plain(char byte, text_style style)
{
    return byte >= ' ' && byte <= '~' && (style != TEXT_QUOTED || (byte != '"' && byte != '\\'));
}

/* As text_span, in text_locale, and adds the columns that those bytes take. */
static size_t measure(const char *bytes, size_t length, text_style style, size_t *columns)
{
    size_t at = 0;
    size_t width = 0;
    while (at < length) {
        if (is_plain(bytes[at], style)) {
            at++;
            width++;
            continue;
        }
        wchar_t character = 0;
        size_t size = decode(bytes + at, length - at, &character);
        if (!size || !stays(character, style))
            break;
        int cells = wcwidth(character);
        at += size;
        width += cells > 0 ? (size_t)cells : 0;
    }
    *columns += width;
    return at;
}

size_t text_write(FILE *out, const char *bytes, size_t length, text_style style)
{
    locale_t previous = uselocale(text_locale());
    size_t columns = 0;
    for (size_t at = 0; at < length;) {
        size_t span = measure(bytes + at, length - at, style, &columns);
        fwrite(bytes + at, 1, span, out);
        at += span;
        int width = at < length ? escape(out, (unsigned char)bytes[at++], style) : 0;
        columns += width > 0 ? (size_t)width : 0;
    }
    uselocale(previous);
    return columns;
}

size_t text_span(const char *bytes, size_t length, text_style style)
{
    locale_t previous = uselocale(text_locale());
    size_t columns = 0;
    size_t span = measure(bytes, length, style, &columns);
    uselocale(previous);
    return span;
}

size_t character_start(const char *text, size_t at)
{
    while (at > 0 && ((unsigned char)text[at] & 0xC0) == 0x80)
        at--;
    return at;
}

/* A stream's buffer starts at BUFSIZ, and fclose shrinks it in place. Left there, short texts split
 * the heap into holes that are each too small for the next stream. */
static char *rehouse(char *text, size_t size)
{
    char *home = size < BUFSIZ ? malloc(size) : NULL;
    if (!home)
        return text;
    memcpy(home, text, size);
    char *whole = realloc(text, BUFSIZ);
    free(whole ? whole : text);
    return home;
}

char *text_finish(FILE *stream, char **text)
{
    bool failed = ferror(stream);
    size_t size = (size_t)ftell(stream) + 1;
    if (fclose(stream) == 0 && !failed && *text)
        return *text = rehouse(*text, size);
    free(*text);
    return NULL;
}
