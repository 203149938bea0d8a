/* Text from users and plugins, made safe to show. The caller frees what these give. */
#ifndef CLI_PRINT_ESCAPE_H
#define CLI_PRINT_ESCAPE_H

#include <stdarg.h>
#include <stddef.h>

/* The text as one line, with control characters and invalid UTF-8 escaped. `columns` gets its width
 * on a terminal, and may be NULL. */
char *escaped(const char *text, size_t *columns);

/* The same for formatted text. */
__attribute__((format(printf, 1, 0))) char *escaped_format(const char *format, va_list arguments,
                                                           size_t *columns);

#endif
