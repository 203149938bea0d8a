#include "stress/text/problem.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool problem_set(problem *why, problem_kind kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(why->text, sizeof why->text, format, arguments);
    va_end(arguments);
    why->kind = kind;
    why->status = LW_OK;
    return false;
}

bool problem_from_vm(problem *why, problem_kind kind, const lw_vm *vm, lw_status status)
{
    problem_set(why, kind, "%s", lw_vm_error(vm));
    why->status = status;
    return false;
}

bool problem_no_memory(problem *why)
{
    problem_set(why, PROBLEM_SYSTEM, "%s", lw_status_text(LW_NO_MEMORY));
    why->status = LW_NO_MEMORY;
    return false;
}

bool problem_append(problem *why, const char *format, ...)
{
    size_t used = strlen(why->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(why->text + used, sizeof why->text - used, format, arguments);
    va_end(arguments);
    return false;
}

bool problem_within(problem *why, const char *format, ...)
{
    const problem cause = *why;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(why->text, sizeof why->text, format, arguments);
    va_end(arguments);
    return problem_append(why, ": %s", cause.text);
}
