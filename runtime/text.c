#include "runtime/text.h"

#include "platform/memory.h"

#include <stdio.h>
#include <string.h>

size_t lw_blank_length(const char *text)
{
    static const char *const wide[] = {"\u00A0", "\u2002", "\u2003", "\u2009",
                                       "\u200B", "\u202F", "\uFEFF"};
    for (size_t i = 0; (*text & 0x80) && i < sizeof wide / sizeof *wide; i++)
        if (strncmp(text, wide[i], strlen(wide[i])) == 0)
            return strlen(wide[i]);
    return lw_is_blank(*text);
}

char *lw_format_list(const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, arguments);
    char *text = length < 0 ? NULL : lw_allocate((size_t)length + 1);
    if (text)
        vsnprintf(text, (size_t)length + 1, format, again);
    va_end(again);
    return text;
}

char *lw_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = lw_format_list(format, arguments);
    va_end(arguments);
    return text;
}
