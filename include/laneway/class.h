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

#endif
