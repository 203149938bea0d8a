/* The command has nothing useful to do once memory has run out, so it says so and ends. */
#ifndef CLI_MEMORY_H
#define CLI_MEMORY_H

#include <stdarg.h>

/* Gives back a new allocation, unless it is NULL. */
__attribute__((returns_nonnull)) void *allocated(void *memory);

/* The formatted text, which the caller frees. */
__attribute__((format(printf, 1, 0))) char *formatted(const char *format, va_list arguments);

#endif
