#ifndef LW_RUNTIME_PLUGIN_H
#define LW_RUNTIME_PLUGIN_H

#include "runtime/call.h"
#include "runtime/image.h"
#include "runtime/say.h"

/* An image in one VM. */
struct lw_plugin {
    lw_vm *vm;
    lw_image *image;
    lw_session *session; /* which holds the image */
    lw_say_exit say_exit;
    lw_plugin *older;
    lw_plugin *newer;
    const char *path; /* as it was loaded; after the pages */
    /* Procedures are bound a page at a time, as they are asked for, so that a VM pays for few that
     * it does not use. The first page comes with the plugin. */
    lw_proc *pages[];
};

/* lw_load, for any source. `options` may be NULL; its declarations are not used. */
lw_status lw_load_source(lw_vm *vm, const lw_source *source, const lw_load_options *options,
                         lw_plugin **plugin);

/* Refuses, as loading it again would, a plugin that the options do not suit. */
lw_status lw_plugin_check(const lw_plugin *plugin, const lw_load_options *options);

/* The VM's newest plugin of that file, whatever its declarations; or NULL. */
lw_plugin *lw_plugin_of_file(const lw_vm *vm, const lw_identity *identity);

/* Takes the plugin out of its VM, lets go of its session and frees it. */
void lw_plugin_remove(lw_plugin *plugin);

#endif
