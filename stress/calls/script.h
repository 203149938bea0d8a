/* Calls as lines of text, from --call, from a file or from the generator:
 *
 *     pile = stack.create 10       a set-up line, whose result has a name
 *     setup stack.push $pile a     a set-up line
 *     stack.depth $pile            a call to test
 *
 * Each VM makes the set-up lines once, in order, before the calls that need them. */
#ifndef STRESS_CALLS_SCRIPT_H
#define STRESS_CALLS_SCRIPT_H

#include "stress/text/words.h"

#include <stdint.h>

#define NO_LINE SIZE_MAX

typedef struct script_line {
    char *text;      /* script_add makes the same line of it */
    char *origin;    /* "FILE:LINE", or NULL */
    char *name;      /* of the result, or NULL */
    words call;      /* the procedure's name, then the arguments */
    size_t *sources; /* for each word, the line whose result it stands for, or NO_LINE */
    bool setup;
    bool used; /* a later line names its result */
} script_line;

/* Starts as {0}. */
typedef struct script {
    script_line *lines;
    size_t count;
} script;

/* The results that a line may name. `find` gives a number for line->sources, or NO_LINE. */
typedef struct result_names {
    size_t (*find)(const void *data, const char *name);
    const void *data;
} result_names;

/* Reads one line into all but `text` and `origin`. Whether or not it succeeds, script_line_free
 * releases what it made. */
bool script_parse(script_line *line, const char *text, result_names known, problem *why);

void script_line_free(script_line *line);

/* Takes the blanks and the comment off a line of a file, which may leave nothing. */
bool script_trim(char **line, problem *why);

/* Adds one line. `origin` may be NULL. */
bool script_add(script *calls, const char *text, const char *origin, problem *why);

/* Adds a file's lines, apart from blank ones and comments. */
bool script_read(script *calls, const char *path, problem *why);

void script_free(script *calls);

/* The line whose result has this name, in any letter case; else NO_LINE. */
size_t script_find(const script *calls, const char *name);

/* Whether a line from `first` on has that text. */
bool script_has(const script *calls, size_t first, const char *text);

/* Marks, among one flag for each line, the set-up lines that these lines need: those whose
 * results nothing uses, and those whose results these or they use. It clears no flag. */
void script_mark_needs(const script *calls, const size_t *lines, size_t count, bool *needed);

#endif
