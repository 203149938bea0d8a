/* How an operation ended. */
#ifndef LANEWAY_STATUS_H
#define LANEWAY_STATUS_H

#include <laneway/api.h>
#include <laneway/limits.h>

#define LW_QUOTE_(text) #text
#define LW_QUOTE(macro) LW_QUOTE_(macro)

/* New statuses go at the end: a status keeps its number. */
#define LW_STATUSES(X)                                                                             \
    X(LW_OK, "success")                                                                            \
    X(LW_SIGNAL, "the procedure raised a signal")                                                  \
    X(LW_NO_MEMORY, "out of memory")                                                               \
    X(LW_INVALID, "a parameter is missing or invalid")                                             \
    X(LW_MISUSE, "a VM is in use by another thread, or something was done out of order")           \
    X(LW_BUSY, "it is in use by a call that has not returned")                                     \
    X(LW_UNREADABLE, "the file cannot be read")                                                    \
    X(LW_DAMAGED, "the file is empty, truncated or damaged")                                       \
    X(LW_FOREIGN, "the file was built for another architecture")                                   \
    X(LW_NOT_PLUGIN, "the file is not a plugin")                                                   \
    X(LW_UNRESOLVED, "the plugin needs a symbol or a library that is missing")                     \
    X(LW_OLD_ABI, "the plugin was built for a helper table from before April 2026")                \
    X(LW_FILE_CHANGED, "the file was overwritten while it was mapped")                             \
    X(LW_BAD_POLICY, "a policy override cannot be understood")                                     \
    X(LW_POLICY_CONFLICT, "the plugin is already loaded under another policy")                     \
    X(LW_NO_SESSION, "the session factory failed")                                                 \
    X(LW_SESSION_REFUSED, "the session refused entry")                                             \
    X(LW_DUPLICATE, "the name is already defined")                                                 \
    X(LW_BAD_SIGNATURE, "the procedure's declaration is invalid")                                  \
    X(LW_ARGUMENT_COUNT, "the number of arguments is wrong")                                       \
    X(LW_NESTING_LIMIT, "calls are nested more than " LW_QUOTE(LW_MAX_NESTING) " deep")            \
    X(LW_DEPTH_LIMIT, "a value would be nested more than " LW_QUOTE(LW_MAX_VALUE_DEPTH) " deep")   \
    X(LW_SIZE_LIMIT, "a string or payload would exceed " LW_QUOTE(LW_MAX_BYTES) " bytes")          \
    X(LW_COUNT_LIMIT, "a count of children is negative or exceeds " LW_QUOTE(LW_MAX_CHILDREN))     \
    X(LW_NO_BARRIER, "the system refuses every way to take the lane from an idle thread")          \
    X(LW_NOT_FOUND, "no procedure has that name")                                                  \
    X(LW_AMBIGUOUS, "several procedures have that name but for letter case")                       \
    X(LW_STATIC_TLS, "the plugin needs more static thread-local storage than is left")             \
    X(LW_OTHER_COPY, "another copy of Laneway in this process has loaded the plugin")              \
    X(LW_TIMED_OUT, "the deadline passed while waiting for another thread")                        \
    X(LW_DEADLOCK, "it would wait for ever, for code that is itself waiting for this thread")      \
    X(LW_FORKED, "the process was forked while another thread was running plugin code, whose "     \
                 "state may be half changed")                                                      \
    X(LW_HOLDS_LANE, "a legacy call cannot be suspended")                                          \
    X(LW_WRONG_THREAD, "the calls were not suspended on this thread")                              \
    X(LW_TOO_LATE, "it can be set only once, before first use")                                    \
    X(LW_WRONG_VALUES, "the procedure works on another kind of value")                             \
    X(LW_LANE_CYCLE, "two threads each hold a lane that the other is waiting for")                 \
    X(LW_LANE_LIMIT, "there would be more than " LW_QUOTE(LW_MAX_LANES) " named lanes")            \
    X(LW_NOT_PRIVATE, "a copy of the plugin would not be private to its VM")                       \
    X(LW_WRONG_PLUGIN, "the plugin is not of the id or the version that was expected")             \
    X(LW_NO_PROVIDER, "no place that was searched has a provider that suits")

#define LW_STATUS_NAME_(name, text) name,
typedef enum lw_status { LW_STATUSES(LW_STATUS_NAME_) } lw_status;
#undef LW_STATUS_NAME_

LW_BEGIN_DECLS

/* The status's identifier, such as "LW_NO_MEMORY". [any thread] */
LW_API const char *lw_status_name(lw_status status);

/* What the status means, in general. lw_vm_error has the particulars. [any thread] */
LW_API const char *lw_status_text(lw_status status);

LW_END_DECLS

#endif
