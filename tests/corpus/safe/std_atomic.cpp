/* Safe: a setting in a std::atomic, stored and loaded with plain moves on x86-64. */
#include <rxpa/crexxpa.h>

#include <atomic>

RXPA_PLUGIN_PROCESS_REENTRANT

static std::atomic<rxinteger> limit{100};

PROCEDURE(set)
{
    limit.store(GETINT(ARG0), std::memory_order_relaxed);
}

PROCEDURE(allows)
{
    RETURNINT(GETINT(ARG0) < limit.load(std::memory_order_relaxed));
}

LOADFUNCS
ADDPROC(set, "std_atomic.set", "b", ".void", "limit=.int");
ADDPROC(allows, "std_atomic.allows", "b", ".boolean", "amount=.int");
ENDLOADFUNCS
