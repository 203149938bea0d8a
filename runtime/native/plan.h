/* How a C function's parameters and result are passed as values. */
#ifndef LW_RUNTIME_NATIVE_PLAN_H
#define LW_RUNTIME_NATIVE_PLAN_H

#include "runtime/native/prototypes.h"

#include <laneway/proc.h>

typedef struct lw_passing {
    lw_c_type c;
    lw_kind kind;
    const char *name; /* "" if it has none */
    bool is_handle;   /* no storage of the caller's can stand for what it points to */
    bool may_outgrow; /* it is written, and the length that it goes by may be another's */
} lw_passing;

/* Its texts are borrowed. */
typedef struct lw_plan {
    const char *name;
    const char *prototype;
    char obstacle[512]; /* why it cannot be called; else empty */
    lw_passing result;
    size_t count;
    lw_passing parameters[LW_MAX_C_PARAMETERS];
} lw_plan;

/* A pure function of the prototype: of its types, and of its names where they tell of lengths. */
void lw_plan_make(lw_plan *plan, const lw_prototype *prototype);

#endif
