/* The names of the public enumerations. */
#include <laneway/policy.h>
#include <laneway/signals.h>
#include <laneway/status.h>

#include <stddef.h>

#define LOOK_UP(table, index)                                                                      \
    ((size_t)(index) < sizeof(table) / sizeof *(table) ? (table)[index] : NULL)

static const char *or_else(const char *word, const char *otherwise)
{
    return word ? word : otherwise;
}

const char *lw_status_name(lw_status status)
{
#define NAME(name, text) #name,
    static const char *const names[] = {LW_STATUSES(NAME)};
    return or_else(LOOK_UP(names, status), "LW_UNKNOWN");
}

const char *lw_status_text(lw_status status)
{
#define TEXT(name, text) (text),
    static const char *const texts[] = {LW_STATUSES(TEXT)};
    return or_else(LOOK_UP(texts, status), "unknown status");
}

const char *lw_signal_name(int code)
{
#define SIGNAL(name, number) [number] = #name,
    static const char *const names[] = {LW_SIGNALS(SIGNAL)};
    return or_else(LOOK_UP(names, code), "UNKNOWN");
}

const char *lw_policy_name(lw_policy policy)
{
    static const char *const names[] = {[LW_LEGACY] = "legacy",
                                        [LW_REENTRANT] = "reentrant",
                                        [LW_SESSION] = "session",
                                        [LW_NAMED_LANE] = "lane",
                                        [LW_PRIVATE] = "private"};
    return or_else(LOOK_UP(names, policy), "unknown");
}

const char *lw_declaration_name(lw_declaration declaration)
{
    static const char *const names[] = {[LW_DECLARED_NONE] = "none",
                                        [LW_DECLARED_MALFORMED] = "malformed",
                                        [LW_DECLARED_REENTRANT] = "reentrant",
                                        [LW_DECLARED_SESSION] = "session"};
    return or_else(LOOK_UP(names, declaration), "unknown");
}
