/* What a plugin promises about threads. One that promises nothing is run one call at a time.
 *
 * Make at most one claim, at file scope, with no semicolon after it. */
#ifndef RXPA_CLAIMS_H
#define RXPA_CLAIMS_H

#include "forms.h"

/* Any thread may call any procedure at any time. */
#define RXPA_PLUGIN_PROCESS_REENTRANT                                                              \
    RXPA_MANIFEST_(1, RXPA_PLUGIN_CAP_PROCESS_REENTRANT, RXPA_STRINGIFY(PLUGIN_ID))

/* `query` gives each procedure's RXPA_PROCEDURE_CAP_ by its registered name, or 0 for no claim. */
#define RXPA_PLUGIN_PROCEDURE_CAPABILITIES(query)                                                  \
    RXPA_PLUGIN_SESSION_AWARE(NULL, NULL, NULL, NULL, query)

/* The same, and each VM gets a session, which is entered around each session-affine call. */
#define RXPA_PLUGIN_SESSION_AWARE(create, destroy, enter, leave, query)                            \
    RXPA_PLUGIN_SESSION_WITH_HOST(create, destroy, enter, leave, query, NULL)

/* The same, but a host that has services calls `create_with_host` in place of `create`. */
#define RXPA_PLUGIN_SESSION_WITH_HOST(create, destroy, enter, leave, query, create_with_host)      \
    RXPA_MANIFEST_(2, RXPA_STRINGIFY(PLUGIN_ID), query, create, destroy, enter, leave,             \
                   create_with_host)

/* For a manifest that is written out by hand. */
#define RXPA_PLUGIN_MANIFEST_ABI_V1 1U
#define RXPA_PLUGIN_MANIFEST_ABI_V2 2U
typedef uint32_t (*rxpa_procedure_capability_query_v2)(const char *name);
typedef void *(*rxpa_session_create_v2)(void);
typedef void (*rxpa_session_destroy_v2)(void *session);
typedef int (*rxpa_session_enter_v2)(void *session, uint32_t capabilities, void **previous);
typedef void (*rxpa_session_leave_v2)(void *previous);

#endif
