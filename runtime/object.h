/* A shared object in the dynamic loader's hands. */
#ifndef LW_RUNTIME_OBJECT_H
#define LW_RUNTIME_OBJECT_H

#include "runtime/elf.h"

typedef struct lw_object {
    void *handle;
    uintptr_t base; /* what the addresses in its file are relative to */
    uintptr_t start;
    size_t size;
} lw_object;

/* Maps the file that is at the absolute `path` now, or else the copy of it that is at `copy`, and
 * runs its constructors. Every symbol is bound at once, with libm in scope, so that a missing one
 * fails the load and not a later call. */
lw_status lw_object_open(lw_object *object, const lw_elf *file, const char *path, const char *copy,
                         lw_failure *failure);

/* Whether the loader has something of that name, or the file at that path. */
bool lw_is_mapped(const char *name);

static inline bool lw_object_has(const lw_object *object, uintptr_t address)
{
    return address - object->start < object->size;
}

/* Whether this thread is in the constructors or destructors of one of these. */
bool lw_is_in_loader(void);

/* Runs its destructors and unmaps it. Takes one that is zero. */
void lw_object_close(lw_object *object);

/* What the object itself exports under that name, never one of its dependencies; or NULL. */
void *lw_object_export(const lw_object *object, const lw_elf *file, const char *name);

#endif
