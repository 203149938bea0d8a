/* Arbitrary bytes as text that is safe to show, whatever locale a plugin has chosen. */
#ifndef STRESS_TEXT_TEXT_H
#define STRESS_TEXT_TEXT_H

#include <locale.h>
#include <stddef.h>
#include <stdio.h>

typedef enum text_style {
    TEXT_LINE,   /* what is not printable UTF-8 becomes \n, \t, \r or \xNN */
    TEXT_LINES,  /* the same, but newlines and tabs stay */
    TEXT_QUOTED, /* as TEXT_LINE, with \" and \\ too, so that it can be read back */
    TEXT_UNICODE /* only invalid UTF-8 changes, each byte to U+FFFD */
} text_style;

/* Writes the bytes to `out`, and gives the columns that they take on a terminal. */
size_t text_write(FILE *out, const char *bytes, size_t length, text_style style);

/* How many of the bytes, from the start, the style leaves as they are. */
size_t text_span(const char *bytes, size_t length, text_style style);

/* Where the character that includes text[at] begins, for cutting text short. */
size_t character_start(const char *text, size_t at);

/* UTF-8 with C's numbers, for uselocale. */
locale_t text_locale(void);

/* Closes a stream from open_memstream(text, ...), and gives the text; NULL if memory ran short. */
char *text_finish(FILE *stream, char **text);

static inline const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

#endif
