#include "runtime/failure.h"

#include "runtime/text.h"

#include <laneway/signals.h>

#include <stdlib.h>
#include <string.h>

static lw_status replace(lw_failure *failure, lw_failure latest)
{
    free(failure->words);
    *failure = latest;
    return latest.status;
}

lw_status lw_fail(lw_failure *failure, lw_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *words = lw_format_list(format, arguments);
    va_end(arguments);
    return replace(failure, (lw_failure){.status = status, .words = words});
}

lw_status lw_fail_plainly(lw_failure *failure, lw_status status, const char *subject)
{
    return lw_fail(failure, status, "%s: %s", subject, lw_status_text(status));
}

lw_status lw_fail_signal(lw_failure *failure, const char *procedure, int code, const char *detail)
{
    char *words = lw_format("%s raised signal %s (%d)%s%s", procedure, lw_signal_name(code), code,
                            *detail ? ": " : "", detail);
    const char *copy = words ? words + strlen(words) - strlen(detail) : NULL;
    return replace(failure, (lw_failure){LW_SIGNAL, code, words, copy});
}

const char *lw_failure_words(const lw_failure *failure)
{
    if (failure->words)
        return failure->words;
    return failure->status == LW_OK ? "" : lw_status_text(failure->status);
}

const char *lw_failure_detail(const lw_failure *failure)
{
    return failure->detail ? failure->detail : "";
}
