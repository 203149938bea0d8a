/* A host's allocator that counts, and fails on request. For one thread at a time. */
#ifndef TESTS_RESOURCES_LEDGER_H
#define TESTS_RESOURCES_LEDGER_H

#include <stddef.h>

struct ledger {
    size_t requests;
    size_t first_refused, last_refused; /* counted as `requests` is */
    size_t blocks;                      /* in use */
};

extern struct ledger ledger;

/* Must come before any other use of the library. */
void use_ledger(void);

#endif
