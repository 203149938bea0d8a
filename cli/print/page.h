/* Text laid out for people: coloured and fitted if it goes to a terminal, and always escaped. */
#ifndef CLI_PRINT_PAGE_H
#define CLI_PRINT_PAGE_H

#include "stress/text/problem.h"

#include <stdio.h>

typedef enum tint { TINT_NONE, TINT_BOLD, TINT_RED, TINT_GREEN, TINT_YELLOW } tint;

typedef struct page {
    FILE *stream;
    size_t width;
    bool coloured;
} page;

/* There is no colour if NO_COLOR is set. */
page page_on(FILE *stream);

/* Writes text that is escaped already. */
void page_tinted(const page *out, tint colour, const char *safe);

PRINTF_LIKE(3) void page_line(const page *out, tint colour, const char *format, ...);

/* These are indented, and wrap their text. */
void page_paragraph(const page *out, const char *text);
void page_in_columns(const page *out, const size_t widths[2], const char *left, const char *right);
void page_rule(const page *out, const size_t widths[2]);

/* Narrows two columns until they fit side by side. */
void page_fit_columns(const page *out, size_t widths[2]);

#endif
