/* For a VM with its own values: plugins get the host's helpers, and work on its registers directly.
 * Laneway still loads them, keeps their sessions and applies their policies. */
#ifndef LANEWAY_FOREIGN_H
#define LANEWAY_FOREIGN_H

#include <laneway/proc.h>
#include <rxpa/abi.h>

LW_BEGIN_DECLS

/* Gives every plugin these helpers, which are copied. The slots from `getstring` to `swapattrs` are
 * required, and the later ones may be NULL; the registration slots stay Laneway's. `services`, for
 * session factories, may be NULL. Once per process, before the first load; later it gives
 * LW_TOO_LATE. [any thread] */
LW_API lw_status lw_use_helpers(const rxpa_helpers *helpers, const rxpa_host_services_v1 *services);

/* Calls a plugin's procedure under its policy, with the host's own handles. Laneway checks the
 * count and looks at none of them: defaults, the signal and UTF-8 are the host's business. This and
 * lw_call each give LW_WRONG_VALUES where the other is needed.
 * [VM's thread] [may wait] [runs plugin] */
LW_API lw_status lw_call_foreign(lw_proc *proc, size_t argc, void **argv, void *result,
                                 void *signal);

/* Memory that lasts until this thread's innermost call ends, however it ends, as `getstring`
 * needs. NULL outside a call, or if there is none. [any thread] */
LW_API void *lw_scratch(size_t size);

LW_END_DECLS

#endif
