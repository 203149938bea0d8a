#include "cli/print/escape.h"

#include "cli/memory.h"
#include "stress/text/text.h"

#include <stdlib.h>
#include <string.h>

char *escaped(const char *text, size_t *columns)
{
    char *safe;
    size_t size;
    FILE *stream = allocated(open_memstream(&safe, &size));
    size_t width = text_write(stream, text, strlen(text), TEXT_LINE);
    if (columns)
        *columns = width;
    return allocated(text_finish(stream, &safe));
}

char *escaped_format(const char *format, va_list arguments, size_t *columns)
{
    char *text;
    text = allocated(vasprintf(&text, format, arguments) < 0 ? NULL : text);
    char *safe = escaped(text, columns);
    free(text);
    return safe;
}
