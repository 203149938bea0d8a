/* A text file, however an editor saved it. */
#ifndef STRESS_TEXT_TEXT_FILE_H
#define STRESS_TEXT_TEXT_FILE_H

#include "stress/text/problem.h"

/* Gives the text, which the caller frees, with no byte-order mark and with \n for every line end.
 * UTF-16 and UTF-32 become UTF-8; other bytes stay. NULL on failure, which speaks of `contents`,
 * such as "the calls". */
char *text_file_read(const char *path, const char *contents, problem *why);

#endif
