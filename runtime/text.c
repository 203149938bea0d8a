#include "runtime/text.h"

#include "platform/memory.h"

#include <stdio.h>
#include <string.h>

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
