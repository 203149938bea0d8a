/* An entry: a procedure as it was registered, apart from any VM. Immutable once published. */
#ifndef LW_RUNTIME_ENTRY_H
#define LW_RUNTIME_ENTRY_H

#include "adapters/gate.h"

#include <laneway/proc.h>
#include <rxpa/abi.h>

/* A count that no caller arrives at, even by a slip such as -1. */
#define LW_NO_ARITY (SIZE_MAX / 3)

typedef struct lw_entry {
    lw_proc_info info;
    rxpa_libfunc function;
    struct lw_binding *binding; /* of a plain C function, and the entry's to free; else NULL */
    rxpa_libfunc body;          /* a factory's own code, which `function` calls */
    lw_adapter adapter;
    lw_lane *lane; /* NULL without LW_ON_LANE */
    size_t ordinal;
    size_t arity; /* the count of a call that needs no adjusting; else LW_NO_ARITY */
    bool takes_foreign_values;
    char text[];
} lw_entry;

typedef struct lw_registration {
    const char *origin; /* the plugin, for messages */
    const char *name;
    const char *returns;   /* may be NULL */
    const char *arguments; /* may be NULL */
    rxpa_libfunc function;
    bool takes_foreign_values;
    bool is_method;
} lw_registration;

/* Copies the strings; NULL if memory is short. An invalid registration gives an entry with a
 * problem. The entry has no policy yet. */
lw_entry *lw_entry_create(const lw_registration *registration);

void lw_entry_destroy(lw_entry *entry);

#endif
