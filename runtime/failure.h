/* The record of a VM's last failure. */
#ifndef LW_RUNTIME_FAILURE_H
#define LW_RUNTIME_FAILURE_H

#include "platform/compiler.h"

#include <laneway/status.h>

#include <stddef.h>

/* Zero is no failure. */
typedef struct lw_failure {
    lw_status status;
    int signal;         /* with LW_SIGNAL; else 0 */
    char *words;        /* NULL if the status's own text must do */
    size_t room;        /* in `words` */
    const char *detail; /* the signal's, at the end of `words`; or NULL */
    size_t serial;      /* counts the failures */
} lw_failure;

/* Each replaces the record, which its arguments may point into, and returns the status. */
LW_COLD lw_status lw_fail(lw_failure *failure, lw_status status, const char *format, ...)
    LW_PRINTF(3, 4);
lw_status lw_fail_signal(lw_failure *failure, const char *procedure, int code, const char *detail);
lw_status lw_fail_signal_n(lw_failure *failure, const char *procedure, int code, const char *detail,
                           size_t length);

/* The subject, then the status's own text. */
LW_COLD lw_status lw_fail_plainly(lw_failure *failure, lw_status status, const char *subject);

const char *lw_failure_words(const lw_failure *failure);
const char *lw_failure_detail(const lw_failure *failure);

#endif
