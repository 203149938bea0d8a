/* Finding a VM's plugins, and what they and the host say of a class. */
#ifndef LW_RUNTIME_LOOKUP_H
#define LW_RUNTIME_LOOKUP_H

#include "runtime/classes/classes.h"

/* Goes through the tables that mention a name: the host's, then each plugin's. Set the first two
 * fields, and leave the rest zero. No plugin may leave the VM meanwhile. */
typedef struct lw_mentions {
    const lw_vm *vm;
    const char *name;
    bool is_past_host;
    const lw_plugin *plugin; /* the last that was asked */
} lw_mentions;

/* NULL after the last. */
const lw_class *lw_next_mention(lw_mentions *mentions);

/* lw_find_class, but it records no failure. */
const lw_class_info *lw_declared_class(const lw_vm *vm, const char *name);

/* Whether the class is `other`, or implements it. */
bool lw_class_is(const lw_vm *vm, const char *name, const char *other);

/* The procedure whose name is the parts, joined; NULL, with LW_OK, if there is none. */
lw_status lw_find_joined(lw_vm *vm, const char *const parts[static 4], lw_proc **proc);

#endif
