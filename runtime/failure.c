#include "runtime/failure.h"

#include "platform/memory.h"
#include "runtime/text.h"

#include <laneway/gate.h>
#include <laneway/signals.h>

#include <stdio.h>
#include <string.h>

lw_status lw_fail(lw_failure *failure, lw_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *words = lw_format_list(format, arguments);
    va_end(arguments);
    lw_free(failure->words);
    *failure = (lw_failure){.status = status,
                            .words = words,
                            .room = words ? strlen(words) + 1 : 0,
                            .serial = failure->serial + 1};
    return status;
}

lw_status lw_fail_plainly(lw_failure *failure, lw_status status, const char *subject)
{
    return lw_fail(failure, status, "%s: %s", subject, lw_gate_error(status));
}

/* Some plugins signal as a matter of course, so this reuses the record's memory, and does without
 * printf for the codes that have names. */
lw_status lw_fail_signal(lw_failure *failure, const char *procedure, int code, const char *detail)
{
#define PHRASE(name, number) [number] = " raised signal " #name " (" #number ")",
    static const char *const phrases[] = {LW_SIGNALS(PHRASE)};
    char unknown[48];
    const char *phrase = code > 0 && code <= LW_SIGNAL_OTHER ? phrases[code] : NULL;
    if (!phrase) {
        snprintf(unknown, sizeof unknown, " raised signal %s (%d)", lw_signal_name(code), code);
        phrase = unknown;
    }

    size_t detail_size = strlen(detail) + 1;
    size_t lead = strlen(procedure) + strlen(phrase) + (*detail ? 2 : 0);
    char *old = failure->words;
    bool fits = lead + detail_size <= failure->room;
    size_t room = fits ? failure->room : lead + detail_size;
    char *words = fits ? old : lw_allocate(room);
    *failure = (lw_failure){.status = LW_SIGNAL, .signal = code, .serial = failure->serial + 1};
    if (words) {
        *failure = (lw_failure){LW_SIGNAL, code, words, room, words + lead, failure->serial};
        memmove(words + lead, detail, detail_size);
        char *colon = stpcpy(stpcpy(words, procedure), phrase);
        if (detail_size > 1)
            colon[0] = ':', colon[1] = ' ';
    }
    if (!fits)
        lw_free(old);
    return LW_SIGNAL;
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
