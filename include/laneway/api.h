/* What every Laneway header shares: the version, the linkage macros and the tags.
 *
 * Each function's comment ends with its tags:
 *   [any thread]   Any thread may call it at any time.
 *   [VM's thread]  Only the thread that is using the VM concerned may call it. A VM, with its
 *                  plugins, procedures and values, is used by one thread at a time; the host may
 *                  move it to another thread between calls, with synchronisation of its own.
 *   [may wait]     It can wait for the lane, and so for another thread's legacy call.
 *   [runs plugin]  It can run plugin code: a procedure, a session hook or a payload hook.
 *
 * Unless its comment says otherwise, a function may be called from inside a call. None may be
 * called from a signal handler.
 *
 * A struct that the host fills in starts with `size`. Set it to the struct's sizeof, so that later
 * versions can add fields; 0 stands for the first version of the struct. */
#ifndef LANEWAY_API_H
#define LANEWAY_API_H

#define LW_VERSION "0.1.0"

#ifdef __cplusplus
#define LW_BEGIN_DECLS extern "C" {
#define LW_END_DECLS }
#else
#define LW_BEGIN_DECLS
#define LW_END_DECLS
#endif

/* Going round the procedure linkage table saves a jump on every call into the shared library. */
#if defined(__GNUC__) && !defined(__clang__)
#define LW_API __attribute__((visibility("default"), noplt))
#elif defined(__GNUC__)
#define LW_API __attribute__((visibility("default")))
#else
#define LW_API
#endif

#endif
