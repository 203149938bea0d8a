/* The whole policy: what a plugin claims, what the operator overrides, and the adapter that
 * follows.
 */
#ifndef LW_RUNTIME_LOADING_POLICY_H
#define LW_RUNTIME_LOADING_POLICY_H

#include "runtime/entry.h"
#include "runtime/loading/overrides.h"

typedef struct lw_claim {
    lw_declaration declared;
    const char *reason;
} lw_claim;

/* Each sets the entry's adapter, policy and reason: first from its claim, and then from an
 * override, which may be NULL. If that is `private`, `sharing` says in words what the copies still
 * share, or is NULL. */
void lw_entry_claim(lw_entry *entry, lw_claim claim);
void lw_entry_override(lw_entry *entry, const lw_override *override, const char *sharing);

/* Whether a later load, with this override or none, can live with what was decided. */
bool lw_entry_suits(const lw_entry *entry, const lw_override *override, const char *sharing);

#endif
