#ifndef LW_RUNTIME_NATIVE_CALL_H
#define LW_RUNTIME_NATIVE_CALL_H

#include "runtime/native/plan.h"

#include <rxpa/abi.h>

/* How an argument can be passed without a loan, when it holds what it usually does. */
typedef enum lw_shortcut {
    LW_AS_INTEGER,
    LW_AS_REAL,
    LW_AS_ADDRESS,
    LW_AS_TEXT,    /* that is only read, and is as long as any length says */
    LW_AS_PAYLOAD, /* that is as long as its length says */
    LW_AS_CELL,    /* a number, by reference */
    LW_NO_SHORTCUT
} lw_shortcut;

lw_shortcut lw_shortcut_for(const lw_passing *passing);

/* The procedure that suits the plan. It finds its binding in its call's entry. */
rxpa_libfunc lw_caller_for(const lw_plan *plan);

#endif
