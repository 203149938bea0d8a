#ifndef LW_RUNTIME_LOADING_PLUGIN_H
#define LW_RUNTIME_LOADING_PLUGIN_H

#include "runtime/call.h"
#include "runtime/loading/image.h"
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

/* Gives the VM the image, which the caller holds, with a new session. */
lw_status lw_plugin_add(lw_vm *vm, lw_image *image, const char *path, lw_plugin **added);

/* Takes the plugin out of its VM, lets go of its session and frees it. */
void lw_plugin_remove(lw_plugin *plugin);

#endif
