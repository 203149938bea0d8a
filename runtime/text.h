/* Text, in ways that the locale has no say in. */
#ifndef LW_RUNTIME_TEXT_H
#define LW_RUNTIME_TEXT_H

#include "platform/compiler.h"
#include "platform/letters.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

static inline bool lw_is_blank(char letter)
{
    return letter == ' ' || (letter >= '\t' && letter <= '\r');
}

/* The bytes in the blank that the text starts with, or 0. Those that a web page or a word processor
 * leaves in pasted text count too. */
size_t lw_blank_length(const char *text);

/* For the caller to free; NULL if memory is short. */
char *lw_format(const char *format, ...) LW_PRINTF(1, 2);
char *lw_format_list(const char *format, va_list arguments) LW_PRINTF(1, 0);

#endif
