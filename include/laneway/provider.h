/* Providers: plugins that are loaded by id.
 *
 * The places, in order: the VM's own plugins; those linked into the program; providers/ beside the
 * application; the options' paths; CREXX_PROVIDER_PATH; providers/ beside the executable. In a
 * directory the file is <id>.rxplugin, and its manifest must have that id. */
#ifndef LANEWAY_PROVIDER_H
#define LANEWAY_PROVIDER_H

#include <laneway/plugin.h>

#include <stddef.h>

/* Any of the texts may be NULL. */
typedef struct lw_provider_options {
    size_t size;
    const char *application; /* the file of the program that the VM is running */
    const char *paths;       /* absolute directories, with `:` or `;` between them */
    /* A procedure that the provider must have and, unless both are NULL, its signature. */
    const char *procedure;
    const char *returns;
    const char *arguments;
} lw_provider_options;

typedef struct lw_provider_place {
    const char *directory;
    const char *origin;  /* what names it, in words */
    const char *problem; /* why it is never searched, such as that it is relative; else NULL */
} lw_provider_place;

LW_BEGIN_DECLS

/* Loads the first candidate that suits; one that does not leaves nothing behind. If none does, it
 * gives LW_NO_PROVIDER, and lw_vm_error has a line for each place. The last three parameters may be
 * NULL. [VM's thread] [may wait] [runs plugin] */
LW_API lw_status lw_load_provider(lw_vm *vm, const char *id, const lw_provider_options *search,
                                  const lw_load_options *options, lw_plugin **plugin);

/* Reports the directories of a search, in order, whether or not they exist. What `report` is given
 * lasts until it returns. `search` may be NULL. [any thread] */
LW_API lw_status lw_list_provider_places(const lw_provider_options *search,
                                         void (*report)(void *data, const lw_provider_place *place),
                                         void *data);

/* Reports the candidates, place by place, without opening any: so an id may come twice, and a file
 * may prove to be no provider. `path` is NULL for one that is linked in. [any thread] */
LW_API lw_status lw_list_providers(const lw_provider_options *search,
                                   void (*report)(void *data, const char *id, const char *path),
                                   void *data);

LW_END_DECLS

#endif
