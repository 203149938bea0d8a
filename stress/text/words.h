/* The syntax of a call on one line: NAME ARG..., quoted as in a shell, with no expansion. */
#ifndef STRESS_TEXT_WORDS_H
#define STRESS_TEXT_WORDS_H

#include "stress/text/problem.h"

#include <stddef.h>
#include <stdio.h>

#define BLANKS " \t\r\n"

typedef struct words {
    char **items;
    size_t count;
} words;

/* Splits the line at blanks. '...' keeps everything, "..." keeps all but \" and \\, and elsewhere
 * a backslash keeps the next character. On success, free(list->items) releases everything. */
bool words_split(const char *line, words *list, problem *why);

/* The same, but refuses a curly quote or a no-break space that may be meant as a plain one. */
bool words_split_typed(const char *line, words *list, problem *why);

/* Whether the name matches one of the globs, in any letter case, or there are none. */
bool words_select(words globs, const char *name);

/* The first blank, or the end of the line, that is outside quotes. */
const char *word_end(const char *at);

/* Writes the word so that both words_split and a shell read it back. */
void word_write(FILE *out, const char *word);

#endif
