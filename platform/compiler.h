/* What the library asks of the compiler. */
#ifndef LW_PLATFORM_COMPILER_H
#define LW_PLATFORM_COMPILER_H

#include <limits.h> /* for __GLIBC__ */

#define LW_CACHE_LINE 64

#define LW_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define LW_USUALLY(condition) __builtin_expect_with_probability(!!(condition), 1, 0.6)
#define LW_UNLIKELY(condition) __builtin_expect(!!(condition), 0)

/* Unoptimised, inlined functions do not share their stack, and deep nesting would run out of it. */
#ifdef __OPTIMIZE__
#define LW_INLINE static inline __attribute__((always_inline))
#else
#define LW_INLINE static inline
#endif
#define LW_NOINLINE __attribute__((noinline))
#define LW_COLD __attribute__((cold, noinline))
#define LW_HOT __attribute__((hot, aligned(LW_CACHE_LINE)))
#define LW_PRINTF(text, first) __attribute__((format(printf, text, first)))

/* Calls `function` with the variable's address when its scope ends, even by an exception. */
#define LW_CLEANUP(function) __attribute__((cleanup(function), unused))

/* Whether a struct of the host's is as long as its first version. */
#define LW_IS_WHOLE(given) (!(given)->size || (given)->size >= sizeof *(given))

/* The struct of that type whose member is at `pointer`. */
#define LW_CONTAINER(pointer, type, member)                                                        \
    ((type *)(void *)((char *)(pointer)-offsetof(type, member)))

/* Puts `node` at the head of a list that any thread may add to. It never blocks. */
#define LW_PUSH(head, node, next)                                                                  \
    for ((node)->next = atomic_load(head);                                                         \
         !atomic_compare_exchange_weak(head, &(node)->next, node);)                                \
    continue

/* Lets other files reach a variable without going through the global offset table. */
#define LW_HIDDEN __attribute__((visibility("hidden")))

/* Initial-exec makes an access one load instead of a call. glibc keeps room for it even in a
 * library that is opened late; musl does not. */
#ifdef __GLIBC__
#define LW_THREAD_LOCAL _Thread_local __attribute__((tls_model("initial-exec")))
#else
#define LW_THREAD_LOCAL _Thread_local
#endif

#endif
