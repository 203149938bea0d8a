/* Accounts: what is counted for each lane, and each name of a procedure or gate, while calls are
 * watched.
 *
 * An account is made at the first watched call under its name and never freed, so any thread may
 * read one at any time, whatever has become of the procedure. */
#ifndef LW_ADAPTERS_ACCOUNT_H
#define LW_ADAPTERS_ACCOUNT_H

#include "platform/compiler.h"
#include "platform/system.h"

typedef enum lw_count {
    LW_CALLS,
    LW_TIME_HELD,
    LW_WAITS,
    LW_TIME_WAITED,
    LW_WAITS_CAUSED,
    LW_TIME_CAUSED,
    LW_MODE_CHANGES,
    LW_COUNTS
} lw_count;

typedef struct lw_account {
    const char *name;
    bool is_lane;
    struct lw_account *next; /* in its bucket */
    _Atomic uint64_t counts[LW_COUNTS];
} lw_account;

/* Why calls are being watched; 0 if they are not. */
enum { LW_WATCH_HOLDER = 1, LW_WATCH_COUNTS = 2 };
extern LW_HIDDEN atomic_uint lw_watching;

void lw_watch_for(unsigned reason, bool on);

/* If memory is short, an account that all such names share. */
lw_account *lw_account_of(const char *name);

/* All the names' accounts: NULL gives the first, and the last gives NULL. */
lw_account *lw_account_after(const lw_account *account);

LW_INLINE bool lw_is_watching(unsigned reasons)
{
    return atomic_load_explicit(&lw_watching, memory_order_relaxed) & reasons;
}

static inline void lw_account_add(lw_account *account, lw_count count, uint64_t amount)
{
    atomic_fetch_add_explicit(&account->counts[count], amount, memory_order_relaxed);
}

#endif
