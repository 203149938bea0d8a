/* A binding: a C function with everything that can be decided before it is called. */
#ifndef LW_RUNTIME_NATIVE_BINDING_H
#define LW_RUNTIME_NATIVE_BINDING_H

#include "runtime/loading/image.h"
#include "runtime/native/call.h"
#include "runtime/native/invoke.h"

/* One parameter, or the result. */
typedef struct lw_slot {
    lw_shortcut shortcut;
    /* An integer fits if, less `least`, it is at most `range`. */
    int64_t least;
    uint64_t range;
    size_t place; /* among the invocation's words */
    lw_passing as;
} lw_slot;

/* One block, with its texts. */
typedef struct lw_binding {
    lw_invoker invoker;
    size_t count;
    lw_slot result;
    lw_slot slots[];
} lw_binding;

/* Refuses any plain C library if Laneway was built without libffi. */
lw_status lw_binding_vet(const char *path, lw_failure *failure);

/* Gives the image a legacy procedure that calls `function` as planned, or else has the plan's
 * obstacle as its problem. False if memory is short. */
bool lw_binding_add(lw_image *image, const lw_plan *plan, void *function, const char *reason);

#endif
