#include "runtime/failure.h"

#include "platform/memory.h"
#include "runtime/text.h"
#include "runtime/values/bytes.h"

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

/* Room for `size` bytes of words; or NULL. The old words stay, for the caller to free. */
static char *room_for(lw_failure *failure, size_t size)
{
    if (LW_LIKELY(lw_room_suits(failure->room, size)))
        return failure->words;
    failure->words = lw_allocate(size);
    failure->room = failure->words ? size : 0;
    return failure->words;
}

typedef struct phrase {
    const char *text;
    size_t length;
} phrase;

#define PHRASE(text)                                                                               \
    {                                                                                              \
        text, sizeof(text) - 1                                                                     \
    }
#define SIGNAL_PHRASE(name, number) [number] = PHRASE(" raised signal " #name " (" #number ")"),

/* Some plugins signal as a matter of course, so this reuses the record's memory, and does without
 * printf for the codes that have names. */
lw_status lw_fail_signal_n(lw_failure *failure, const char *procedure, int code, const char *detail,
                           size_t length)
{
    static const phrase phrases[] = {LW_SIGNALS(SIGNAL_PHRASE)};
    phrase raised = code > 0 && code <= LW_SIGNAL_OTHER ? phrases[code] : (phrase){0};
    char unknown[48];
    if (LW_UNLIKELY(!raised.text))
        raised = (phrase){unknown, (size_t)sprintf(unknown, " raised signal %s (%d)",
                                                   lw_signal_name(code), code)};

    size_t name_length = strlen(procedure);
    size_t lead = name_length + raised.length + (length ? 2 : 0);
    char *old = failure->words;
    char *words = room_for(failure, lead + length + LW_FEW_BYTES);
    failure->status = LW_SIGNAL;
    failure->signal = code;
    failure->detail = words ? words + lead : NULL;
    failure->serial++;
    if (LW_LIKELY(words)) {
        /* The detail goes first, since it may be in the old words. */
        lw_write_text(words + lead, detail, length);
        char *colon = mempcpy(mempcpy(words, procedure, name_length), raised.text, raised.length);
        if (length)
            colon[0] = ':', colon[1] = ' ';
    }
    if (LW_UNLIKELY(words != old))
        lw_free(old);
    return LW_SIGNAL;
}

lw_status lw_fail_signal(lw_failure *failure, const char *procedure, int code, const char *detail)
{
    return lw_fail_signal_n(failure, procedure, code, detail, strlen(detail));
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
