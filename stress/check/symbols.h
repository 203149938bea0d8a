/* What a module's file says of its addresses. One thread uses a module's symbols at a time. */
#ifndef STRESS_CHECK_SYMBOLS_H
#define STRESS_CHECK_SYMBOLS_H

#include "stress/check/check.h"
#include "stress/check/pool.h"

typedef struct symbols symbols;

/* A file that cannot be read acts as a stripped one. All that these give comes from `memory`. */
symbols *symbols_open(const char *path, pool **memory);
void symbols_close(symbols *of);

/* Code that was inlined from a system header is placed where it was called. */
check_location symbols_locate(symbols *in, uint64_t pc);

/* The variable's name, or "module+0xOFFSET". */
const char *symbols_name(symbols *in, uint64_t address);

/* The name of the module's thread-local variable, if it has just one; else NULL. */
const char *symbols_only_thread_local(symbols *in);

/* Whether the word is declared atomic, or is a compiler's guard for a static. */
bool symbols_atomic_data(symbols *in, uint64_t address);

/* Whether the instruction is part of an operation of std::atomic. */
bool symbols_atomic_code(symbols *in, uint64_t pc);

/* Whether the instruction's sources are at hand and use no atomics at all. */
bool symbols_plain_code(symbols *in, uint64_t pc);

/* Whether it is part of the C++ runtime's locales or standard streams, linked in statically. */
bool symbols_of_streams(symbols *in, uint64_t address);

typedef struct needs {
    words functions; /* all of its undefined symbols */
    words libraries;
} needs;

needs symbols_needs(symbols *of);

#endif
