#ifndef LW_RUNTIME_VALUES_UTF8_H
#define LW_RUNTIME_VALUES_UTF8_H

#include <stdbool.h>
#include <stddef.h>

bool lw_is_utf8(const char *text, size_t length);

#endif
