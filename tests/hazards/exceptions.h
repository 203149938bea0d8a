/* C++'s throw and catch, for tests in C. */
#ifndef TESTS_HAZARDS_EXCEPTIONS_H
#define TESTS_HAZARDS_EXCEPTIONS_H

#include <laneway/api.h>

#include <stdbool.h>

LW_BEGIN_DECLS

void throw_exception(void);

/* Whether `function` ended with that exception. */
bool catch_exception(void (*function)(void));

LW_END_DECLS

#endif
