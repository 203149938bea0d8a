/* Static providers: plugins that are part of the program, and register from its constructors. */
#ifndef LW_RUNTIME_RXPA_LINKED_H
#define LW_RUNTIME_RXPA_LINKED_H

#include "runtime/rxpa/manifest.h"
#include "runtime/rxpa/record.h"

/* It lasts as long as the process and only grows, so it is read without a lock. */
typedef struct lw_linked {
    const char *id;
    const char *path; /* "<id>.a", which stands for a file's name in messages and overrides */
    lw_records records;
    lw_records strays; /* the classes of the namespace `id`, which were registered without an id */
    _Atomic(const rxpa_plugin_manifest_v1 *) v1;
    _Atomic(const rxpa_plugin_manifest_v2 *) v2;
    _Atomic(struct lw_linked *) next;
} lw_linked;

/* In the order of their first registrations. */
const lw_linked *lw_linked_first(void);

/* NULL if there is none. */
const lw_linked *lw_linked_find(const char *id);

/* Without an id, the record goes to the provider that is named as its namespace is. */
void lw_linked_add(const char *id, const lw_record *record);

/* False if a registration was lost for want of memory. It may have been any provider's. */
bool lw_linked_are_whole(void);

#endif
