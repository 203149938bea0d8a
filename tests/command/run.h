/* Runs real executables. What these functions give lasts until the next run. */
#ifndef TESTS_COMMAND_RUN_H
#define TESTS_COMMAND_RUN_H

#include "tests/fixture/file.h"
#include "tests/runner.h"

#include <jansson.h>

typedef struct printed {
    const char *out;
    const char *err;
} printed;

typedef enum destination {
    TO_FILES,
    TO_TERMINAL,   /* both streams, which come back as `out` */
    TO_FULL_DEVICE /* standard output only */
} destination;

/* Runs the program to its end, and asserts its exit status. */
printed run_program(destination where, int status, const char *const *argv);

#define run_to(where, status, ...) run_program(where, status, (const char *[]){__VA_ARGS__, NULL})
#define laneway(status, ...) run_to(TO_FILES, status, COMMAND, __VA_ARGS__)

/* Orders a deed of the trespasser, to a name in the working directory. */
void trespass_by(const char *variable, const char *deed, const char *name);

/* The part of the latest output, which must be one JSON object, at a path such as "calls.0.made".
 */
json_t *at(const char *path);

#define assert_text_at(path, text) assert_string_equal(text_at(path), text)
const char *text_at(const char *path);
json_int_t number_at(const char *path);

#endif
