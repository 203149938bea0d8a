/* A shared object in the dynamic loader's hands. */
#ifndef LW_RUNTIME_LOADING_OBJECT_H
#define LW_RUNTIME_LOADING_OBJECT_H

#include "runtime/loading/elf.h"

typedef struct lw_object {
    void *handle;
    uintptr_t base; /* what the addresses in its file are relative to */
    uintptr_t start;
    size_t size;
    uint64_t trace; /* tells it from whatever else the loader has */
    const struct lw_exceptions *(*exceptions)(void); /* if it throws any; else NULL */
} lw_object;

/* Maps the file that is at the absolute `path` now, and runs its constructors. Every symbol is
 * bound at once, with libm in scope, so that a missing one fails the load and not a later call. */
lw_status lw_object_open(lw_object *object, const lw_elf *file, const char *path,
                         lw_failure *failure);

/* The same for whatever is at `name`, which stands for `path`. The loader goes by name before it
 * goes by file, so `serial` must tell it from all else that is mapped under that name. With 0,
 * there must be nothing else. */
lw_status lw_object_open_as(lw_object *object, const lw_elf *file, const char *path,
                            const char *name, uint64_t serial, lw_failure *failure);

/* Opens once more what another has open. */
lw_status lw_object_share(lw_object *object, const lw_object *other, const char *path,
                          lw_failure *failure);

/* Whether the loader has a library of that name, which then stays for good. */
bool lw_keep_if_mapped(const char *name);

/* Whether the loader still has the object that had that trace. */
bool lw_loader_has(uint64_t trace);

static inline bool lw_object_has(const lw_object *object, uintptr_t address)
{
    return address - object->start < object->size;
}

/* Whether this thread is in the constructors or destructors of one of these. */
bool lw_is_in_loader(void);

/* Whether this thread is throwing or handling an exception that could be the object's. */
bool lw_object_may_be_throwing(const lw_object *object);

/* Runs its destructors and unmaps it. Takes one that is zero. */
void lw_object_close(lw_object *object);

/* What the object itself exports under that name, never one of its dependencies; or NULL. */
void *lw_object_export(const lw_object *object, const char *name);

#endif
