/* The command has nothing useful to do once memory has run out, so it says so and ends. */
#ifndef CLI_MEMORY_H
#define CLI_MEMORY_H

/* Gives back a new allocation, unless it is NULL. */
__attribute__((returns_nonnull)) void *allocated(void *memory);

/* As asprintf, but gives the text. */
__attribute__((returns_nonnull, format(printf, 1, 2))) char *formatted(const char *format, ...);

#endif
