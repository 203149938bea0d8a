/* What a stream can show. */
#ifndef CLI_PRINT_TERMINAL_H
#define CLI_PRINT_TERMINAL_H

#include <stdbool.h>
#include <stdio.h>

/* Whether the stream leads to a terminal that understands escape sequences. */
bool is_capable_terminal(FILE *stream);

/* In columns; 0 if the stream leads to no terminal, or to one that does not say. */
size_t terminal_width(FILE *stream);

#endif
