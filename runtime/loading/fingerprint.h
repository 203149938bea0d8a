/* A file's size and modification time can both survive its being overwritten: `cp -p` carries the
 * time over, and the kernel's clock for files may tick only every few milliseconds. So an image
 * also keeps a hash of the file's start, which has its build id. */
#ifndef LW_RUNTIME_LOADING_FINGERPRINT_H
#define LW_RUNTIME_LOADING_FINGERPRINT_H

#include "runtime/loading/elf.h"

#include <stdatomic.h>
#include <time.h>

/* Any thread may use it. Zero matches every file. */
typedef struct lw_fingerprint {
    _Atomic uint64_t hash;
    _Atomic int64_t holds_for; /* a change time at which the file need not be read again */
} lw_fingerprint;

/* `touched` is the file's change time, from before it was opened. */
void lw_fingerprint_take(lw_fingerprint *print, const lw_elf *file, struct timespec touched);

/* False only if the file can be read, and differs. */
bool lw_fingerprint_matches(lw_fingerprint *print, const char *path, struct timespec touched);

#endif
