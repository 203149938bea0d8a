/* A table of classes and interfaces: a plugin's, or the host's in one VM. */
#ifndef LW_RUNTIME_CLASSES_CLASSES_H
#define LW_RUNTIME_CLASSES_CLASSES_H

#include "runtime/names.h"

#include <laneway/class.h>

/* What follows a class's name in the names of its procedures that are not methods. */
#define LW_SPECIAL_MARK "\xC2\xA7"
#define LW_FACTORY_MEMBER "." LW_SPECIAL_MARK "factory"
#define LW_MATCH_MEMBER "." LW_SPECIAL_MARK "match"

/* What one table says of a name. It may only mention it, and leave the declaring to another. */
typedef struct lw_class {
    lw_class_info info;
    bool is_declared;
    const char **implementers;
    size_t implementer_count;
    char name[];
} lw_class;

/* Zero is empty. It has its own copy of every text. */
typedef struct lw_classes {
    lw_class **declared; /* in order */
    size_t count;
    lw_names names;   /* to all that are mentioned */
    lw_names members; /* by their procedures' names */
} lw_classes;

/* These take their facts in any order, and the first of a repeated one stands. Each is false if
 * memory is short. */
bool lw_classes_declare(lw_classes *classes, const char *name, bool is_interface);
bool lw_classes_implement(lw_classes *classes, const char *name, const char *interface_name);
bool lw_classes_add_member(lw_classes *classes, const char *owner, const lw_member_info *member);

/* Without regard to case; NULL if the name is not mentioned. */
lw_class *lw_classes_find(const lw_classes *classes, const char *name);

void lw_classes_free(lw_classes *classes);

#endif
