/* Classes and interfaces. An object is a value with a class (lw_set_class), and a class's code is
 * procedures: "ns.class.member" for a method, "ns.class.§factory[.name]" for a factory, and
 * "ns.class.§match[.name]" for its bid to be chosen. */
#ifndef LANEWAY_CLASS_H
#define LANEWAY_CLASS_H

#include <laneway/plugin.h>

#include <stdbool.h>
#include <stddef.h>

typedef enum lw_member_kind {
    LW_FACTORY,
    LW_METHOD,
    LW_FINAL_METHOD /* an interface has its code */
} lw_member_kind;

typedef struct lw_member_info {
    const char *name; /* "*" for the default factory */
    lw_member_kind kind;
    const char *returns;   /* as declared */
    const char *arguments; /* as declared, without the receiver */
    const char *procedure; /* the name that its code has, if it has any */
} lw_member_info;

typedef struct lw_class_info {
    const char *name; /* "namespace.class" */
    bool is_interface;
    const char *const *interfaces; /* that it implements */
    size_t interface_count;
    const lw_member_info *members;
    size_t member_count;
} lw_class_info;

LW_BEGIN_DECLS

/* The classes and interfaces that the plugin declares, in order; NULL past the last. They last as
 * long as the plugin. [any thread] */
LW_API const lw_class_info *lw_plugin_class(const lw_plugin *plugin, size_t index);

/* Finds a class or an interface without regard to case, among the host's and then each plugin's.
 * One of the host's lasts as long as the VM, and lists no members. NULL if absent, with the reason
 * in lw_vm_error. [VM's thread] */
LW_API const lw_class_info *lw_find_class(lw_vm *vm, const char *name);

/* Declares a class of the host's, which implements `interface_name` unless that is NULL. Declare it
 * again for each further interface. Its methods come from lw_define_method, and its factories from
 * lw_define; they set the class of what they make. [VM's thread] */
LW_API lw_status lw_define_class(lw_vm *vm, const char *name, const char *interface_name);

/* Whether the value's class has that name, or implements an interface that has. [VM's thread] */
LW_API bool lw_is_instance(const lw_vm *vm, const lw_value *value, const char *name);

/* Calls a class's factory as lw_call would; a NULL `factory` is the default one. For an interface,
 * each class that implements it and has that factory bids for the arguments with its match, or
 * bids 1. The highest bid above 0 wins, and then the first in the alphabet; LW_NOT_FOUND if there
 * is none. [VM's thread] [may wait] [runs plugin] */
LW_API lw_status lw_construct(lw_vm *vm, const char *name, const char *factory, size_t argc,
                              lw_value **argv, lw_value *result);

/* The class's own method, else one of its interfaces'. `member` is a name, or a descriptor that the
 * method must fit: "rxsig1|name|.int|a=.string". NULL if absent, with the reason in lw_vm_error.
 * [VM's thread] */
LW_API lw_proc *lw_find_method(lw_vm *vm, const char *class_name, const char *member);

/* Finds that method of argv[0], and calls it as lw_call would. A receiver that is not initialised
 * gives the signal OBJECT_NOT_INITIALIZED. [VM's thread] [may wait] [runs plugin] */
LW_API lw_status lw_call_method(lw_vm *vm, const char *member, size_t argc, lw_value **argv,
                                lw_value *result);

LW_END_DECLS

#endif
