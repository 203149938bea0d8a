/* What each libFuzzer target includes. A target defines `fuzz`, and states with REQUIRE what must
 * hold whatever the input; the sanitizers check the rest. */
#ifndef TESTS_FUZZ_FUZZ_H
#define TESTS_FUZZ_FUZZ_H

#include <laneway/laneway.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* `text` is a copy of the input with a NUL after it, and `vm` is new. */
void fuzz(lw_vm *vm, char *text, size_t length);

#define REQUIRE(condition) ((condition) ? (void)0 : refute(#condition, __FILE__, __LINE__))
_Noreturn void refute(const char *condition, const char *file, int line);

#endif
