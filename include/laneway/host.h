/* The host's own procedures and methods, which run under a policy as a plugin's do. */
#ifndef LANEWAY_HOST_H
#define LANEWAY_HOST_H

#include <laneway/proc.h>

#include <stddef.h>

/* `result` starts blank. To raise a signal, return lw_raise(...). To pass on the failure of a
 * Laneway function on the same VM, return its status. */
typedef lw_status lw_host_function(lw_vm *vm, void *data, size_t argc, lw_value **argv,
                                   lw_value *result);

typedef struct lw_definition {
    size_t size;
    const char *name;      /* "namespace.name"; for a method, "namespace.class.member" */
    const char *returns;   /* such as ".int"; NULL for .void */
    const char *arguments; /* such as "key=.string,expose rows=.string[]"; NULL for none */
    lw_policy policy;      /* LW_LEGACY or LW_REENTRANT */
    lw_host_function *function;
    void *data;
} lw_definition;

LW_BEGIN_DECLS

/* Adds a procedure to the VM. The strings are copied. `proc` may be NULL. [VM's thread] */
LW_API lw_status lw_define(lw_vm *vm, const lw_definition *definition, lw_proc **proc);

/* Adds a method, which plugins reach through `callmethod` on a value of that class (lw_set_class).
 * The receiver is argument 0, which `arguments` omits. [VM's thread] */
LW_API lw_status lw_define_method(lw_vm *vm, const lw_definition *definition, lw_proc **proc);

/* Records a signal, and gives LW_SIGNAL for a host function to return. [VM's thread] */
LW_API lw_status lw_raise(lw_vm *vm, int code, const char *detail);

/* Runs `function` in place of the procedure, in this VM, inside the procedure's lane and session.
 * NULL restores the original. [VM's thread] */
LW_API lw_status lw_intercept(lw_proc *proc, lw_host_function *function, void *data);

/* From an interceptor: runs the original, with no further checks on the arguments. A signal that it
 * raises is the interceptor's to pass on or drop. [VM's thread] [runs plugin] */
LW_API lw_status lw_call_original(size_t argc, lw_value **argv, lw_value *result);

LW_END_DECLS

#endif
