/* A shared object in the dynamic loader's hands. */
#ifndef LW_RUNTIME_OBJECT_H
#define LW_RUNTIME_OBJECT_H

#include "runtime/elf.h"

typedef struct lw_object {
    void *handle;
    uintptr_t base; /* what the addresses in its file are relative to */
} lw_object;

/* Maps the file that is at the absolute `path` now, and runs its constructors. Every symbol is
 * bound at once, with libm in scope, so that a missing one fails the load and not a later call. */
lw_status lw_object_open(lw_object *object, const char *path, lw_failure *failure);

/* Whether this thread is in the constructors or destructors of one of these. */
bool lw_is_in_loader(void);

/* Runs its destructors and unmaps it. Takes one that is zero. */
void lw_object_close(lw_object *object);

/* What the object itself exports under that name, never one of its dependencies; or NULL. */
void *lw_object_export(const lw_object *object, const lw_elf *file, const char *name);

#endif
