/* What happens when a thread has to wait: for the lane, or for another thread's initialiser,
 * session factory or destroy hook. These settings are the whole process's. */
#ifndef LANEWAY_WAITING_H
#define LANEWAY_WAITING_H

#include <laneway/status.h>

#include <stddef.h>
#include <stdint.h>

/* For a VM with a lock or a collector of its own, which the thread that is waited for may need.
 * Both run on the waiting thread, and only if it is going to sleep. They must return normally, and
 * a legacy call from `before` is refused. */
typedef struct lw_wait_hooks {
    size_t size;
    void *(*before)(void *data);             /* lets go of the VM's lock; returns a cookie */
    void (*after)(void *data, void *cookie); /* takes it again, however the wait ended */
    void *data;
} lw_wait_hooks;

LW_BEGIN_DECLS

/* NULL removes the hooks. The struct is not copied, and must outlast every wait. [any thread] */
LW_API lw_status lw_set_wait_hooks(const lw_wait_hooks *hooks);

/* Makes a wait that lasts this long fail with LW_TIMED_OUT, and an error that names the holder and
 * how long it has held. 0, the default, is no deadline. While there is one, each legacy call
 * records its name and start, which slows it a little. A finaliser, chore or destroy hook that
 * runs out of time is not lost: it runs later, perhaps on another thread. [any thread] */
LW_API void lw_set_deadline(uint64_t nanoseconds);

LW_END_DECLS

#endif
