/* A VM: the owner of values, of loaded plugins and of their sessions. */
#ifndef LANEWAY_VM_H
#define LANEWAY_VM_H

#include <laneway/status.h>

#include <stddef.h>

typedef struct lw_vm lw_vm;
struct lw_proc;

typedef struct lw_vm_options {
    size_t size;
    void *data; /* the host's own, for lw_vm_data */
    /* For objects whose methods are not known in advance; may be NULL. Asked when a plugin calls a
     * method that the VM does not have, with the parts of the descriptor. It gives a method of any
     * name with that signature, perhaps fresh from lw_define_method, or NULL. It must return
     * normally. The answer may be remembered, or asked for again. */
    struct lw_proc *(*find_method)(lw_vm *vm, const char *class_name, const char *member,
                                   const char *returns, const char *arguments);
} lw_vm_options;

LW_BEGIN_DECLS

/* Creates an empty VM. NULL options mean the defaults. [any thread] */
LW_API lw_status lw_vm_create(const lw_vm_options *options, lw_vm **vm);

/* Destroys the VM's values, then its sessions, newest first. From inside one of the VM's own calls
 * it only records LW_BUSY's error. Where its finalisers must wait, the rest waits too.
 * [VM's thread] [may wait] [runs plugin] */
LW_API void lw_vm_destroy(lw_vm *vm);

/* The `data` that the VM was created with. [any thread] */
LW_API void *lw_vm_data(const lw_vm *vm);

/* The last failure, in words; "" before the first. It lasts until the next failure, and may quote
 * a plugin's or a user's bytes as they are. [VM's thread] */
LW_API const char *lw_vm_error(const lw_vm *vm);

/* That failure's status, for a host that words errors itself. [VM's thread] */
LW_API lw_status lw_vm_status(const lw_vm *vm);

/* The signal's code if the last failure was LW_SIGNAL, else 0. [VM's thread] */
LW_API int lw_vm_signal(const lw_vm *vm);

/* The text that came with that signal, alone; "" if there was none. [VM's thread] */
LW_API const char *lw_vm_signal_detail(const lw_vm *vm);

LW_END_DECLS

#endif
