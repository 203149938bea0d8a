/* The lines of a text, however an editor saved it: LF, CR LF or CR at their ends, byte-order marks,
 * UTF-16 or UTF-32. A line from a pipe is given as soon as it is whole. */
#ifndef STRESS_TEXT_LINES_H
#define STRESS_TEXT_LINES_H

#include "stress/text/problem.h"

typedef struct line_reader line_reader;

/* NULL if memory is short. The descriptor stays the caller's. */
line_reader *lines_open(int descriptor);

void lines_close(line_reader *in);

/* Gives the next line without its end, or NULL after the last. Wide text becomes UTF-8, and other
 * bytes stay. The caller may change the line, which lasts until the next. Nothing can be read after
 * a failure. */
bool lines_next(line_reader *in, char **line, problem *why);

/* Whether lines_next would give a line without reading any more. */
bool lines_at_hand(line_reader *in);

#endif
