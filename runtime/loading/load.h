#ifndef LW_RUNTIME_LOADING_LOAD_H
#define LW_RUNTIME_LOADING_LOAD_H

#include "runtime/loading/plugin.h"

/* lw_load, for any source. `options` may be NULL; its declarations are not used. */
lw_status lw_load_source(lw_vm *vm, const lw_source *source, const lw_load_options *options,
                         lw_plugin **plugin);

/* Refuses, as loading it again would, a plugin that the options do not suit. */
lw_status lw_plugin_check(const lw_plugin *plugin, const lw_load_options *options);

/* The VM's newest plugin of that file, whatever its declarations; or NULL. */
lw_plugin *lw_plugin_of_file(const lw_vm *vm, const lw_identity *identity);

#endif
