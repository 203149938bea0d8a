/* The operator's overrides, "TARGET=POLICY,...", from the load options and from LANEWAY_POLICY. */
#ifndef LW_RUNTIME_LOADING_OVERRIDES_H
#define LW_RUNTIME_LOADING_OVERRIDES_H

#include "adapters/lanes.h"
#include "runtime/failure.h"
#include "runtime/names.h"

typedef struct lw_override {
    const char *target;
    lw_policy policy;
    lw_lane *lane; /* NULL for reentrant and private */
    bool from_environment;

    /* What the target means in the plugin that lw_overrides_aim was last given. */
    const void *procedure;
    bool whole_plugin;
} lw_override;

typedef struct lw_overrides {
    lw_override *items; /* one block with the targets' text; for the caller to free */
    size_t count;
} lw_overrides;

/* `options` may be NULL. */
lw_status lw_overrides_read(lw_overrides *overrides, const char *options, lw_failure *failure);

/* The last part of a path. */
const char *lw_file_name(const char *path);

/* Works out what each target means in the plugin that is loaded by that path. `procedures` is NULL
 * until they are known. */
void lw_overrides_aim(lw_overrides *overrides, const char *path, const lw_names *procedures);

/* The override that holds for one of those procedures, or given NULL for the plugin as a whole; or
 * NULL. The environment wins over the options; within each, a procedure's name wins over its
 * plugin's; and then the later one wins. */
const lw_override *lw_override_for(const lw_overrides *overrides, const void *procedure);

#endif
