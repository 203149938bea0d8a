/* Plugins: loading .rxplugin files into a VM. */
#ifndef LANEWAY_PLUGIN_H
#define LANEWAY_PLUGIN_H

#include <laneway/proc.h>

#include <stddef.h>

/* A plugin file in one VM, with that VM's session. */
typedef struct lw_plugin lw_plugin;

typedef struct lw_load_options {
    size_t size;
    /* Overrides, written as in LANEWAY_POLICY, which wins over them: "TARGET=POLICY,...". A target
     * is a procedure's name or a plugin file's stem; a policy is `legacy`, `reentrant`, `lane:NAME`
     * or, for a whole plugin, `private`. */
    const char *policy;
    /* C prototypes, as in a header. They make the file a plain C library with those procedures, and
     * let it be named by its soname. */
    const char *declarations;
    /* Unless these are zero, a plugin whose manifest has another id or version is refused. */
    const char *id;
    int manifest_version;
} lw_load_options;

typedef struct lw_plugin_info {
    const char *path;     /* absolute; "<id>.a" for one that is linked in */
    const char *id;       /* from a valid manifest, or as it was linked in; else NULL */
    int manifest_version; /* 1 or 2 if it exports a manifest, valid or not; else 0 */
    size_t proc_count;
    bool is_private; /* this VM has a copy of its own, even if procedures are kept on the lane */
} lw_plugin_info;

LW_BEGIN_DECLS

/* Loads the file at `path`; there is no search. Loading it again gives the same plugin. `options`
 * and `plugin` may be NULL. Only a file that has no manifest and is not yet mapped waits for the
 * lane. [VM's thread] [may wait] [runs plugin] */
LW_API lw_status lw_load(lw_vm *vm, const char *path, const lw_load_options *options,
                         lw_plugin **plugin);

/* Loads all the files or none. A failure destroys the sessions made so far, newest first, closes
 * code that no VM has had, and leaves the VM as it was. `plugins` has room for `count`, or is NULL.
 * [VM's thread] [may wait] [runs plugin] */
LW_API lw_status lw_load_all(lw_vm *vm, size_t count, const char *const *paths,
                             const lw_load_options *options, lw_plugin **plugins);

/* Takes the plugin out of its VM, however often it was loaded; LW_BUSY if it is in a call. Its
 * session is destroyed once its last payload with hooks has gone. Its code stays mapped.
 * [VM's thread] [runs plugin] */
LW_API lw_status lw_unload(lw_plugin *plugin);

/* The same, and the code is unmapped, statics and all, once no VM has the plugin and none of its
 * payloads is alive. A load before then keeps it mapped. [VM's thread] [may wait] [runs plugin] */
LW_API lw_status lw_unmap(lw_plugin *plugin);

/* What is known of the plugin's file. It lasts as long as the plugin. [any thread] */
LW_API const lw_plugin_info *lw_plugin_describe(const lw_plugin *plugin);

/* The plugin's procedures, in the order that it registered them; NULL past the last, or if memory
 * is short. [VM's thread]
 */
LW_API lw_proc *lw_plugin_proc(lw_plugin *plugin, size_t index);

/* lw_find, among this plugin's procedures alone. [VM's thread] */
LW_API lw_proc *lw_plugin_find(lw_plugin *plugin, const char *name);

/* The plugin that the VM loaded after this one, or with NULL its first; NULL after the last.
 * [VM's thread] */
LW_API lw_plugin *lw_next_plugin(lw_vm *vm, const lw_plugin *plugin);

/* Reports each target that names nothing loaded in the VM: those in `policy`, which is as in
 * lw_load_options and may be NULL, then those in LANEWAY_POLICY. [VM's thread] */
LW_API lw_status lw_unmatched_targets(lw_vm *vm, const char *policy,
                                      void (*report)(void *data, const char *target,
                                                     bool from_environment),
                                      void *data);

LW_END_DECLS

#endif
