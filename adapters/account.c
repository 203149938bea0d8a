#include "adapters/account.h"

#include "platform/memory.h"

#include <string.h>

enum { BUCKETS = 1024 };

atomic_uint lw_watching;

static lw_account unnamed = {.name = "(names lost for want of memory)"};
static atomic_bool unnamed_in_use;

/* Lists that only grow, at their heads. */
static _Atomic(lw_account *) buckets[BUCKETS];

void lw_watch_for(unsigned reason, bool on)
{
    if (on)
        atomic_fetch_or(&lw_watching, reason);
    else
        atomic_fetch_and(&lw_watching, ~reason);
}

static size_t bucket_of(const char *name)
{
    size_t hash = 0;
    for (; *name; name++)
        hash = hash * 31 + (unsigned char)*name;
    return hash % BUCKETS;
}

static lw_account *search(lw_account *account, const char *name)
{
    while (account && strcmp(account->name, name) != 0)
        account = account->next;
    return account;
}

lw_account *lw_account_of(const char *name)
{
    _Atomic(lw_account *) *bucket = &buckets[bucket_of(name)];
    for (;;) {
        lw_account *head = atomic_load(bucket);
        lw_account *account = search(head, name);
        if (account)
            return account;
        account = lw_allocate(sizeof *account + strlen(name) + 1);
        if (!account) {
            atomic_store(&unnamed_in_use, true);
            return &unnamed;
        }
        *account = (lw_account){.name = (char *)(account + 1), .next = head};
        stpcpy((char *)(account + 1), name);
        if (atomic_compare_exchange_strong(bucket, &head, account))
            return account;
        lw_free(account);
    }
}

lw_account *lw_account_after(const lw_account *account)
{
    if (account == &unnamed)
        return NULL;
    lw_account *next = account ? account->next : NULL;
    size_t bucket = account ? bucket_of(account->name) + 1 : 0;
    for (; !next && bucket < BUCKETS; bucket++)
        next = atomic_load(&buckets[bucket]);
    return next || !atomic_load(&unnamed_in_use) ? next : &unnamed;
}
