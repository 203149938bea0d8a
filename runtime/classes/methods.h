/* The procedures that a VM has found for classes' members, by class and by name or descriptor. */
#ifndef LW_RUNTIME_CLASSES_METHODS_H
#define LW_RUNTIME_CLASSES_METHODS_H

#include <laneway/proc.h>

/* A factory and a method may have the same name. */
typedef enum lw_role { LW_AS_METHOD, LW_AS_FACTORY, LW_AS_MATCH } lw_role;

/* Zero is empty. It has its own copy of every text. */
typedef struct lw_methods {
    struct lw_remembered **buckets;
    size_t bucket_count; /* 0 or a power of two */
    size_t count;
    const struct lw_remembered *latest; /* to have been recalled */
} lw_methods;

/* NULL if it is not there. */
lw_proc *lw_methods_recall(lw_methods *methods, lw_role role, const char *class_name,
                           const char *member);

/* Does nothing if memory is short. */
void lw_methods_remember(lw_methods *methods, lw_role role, const char *class_name,
                         const char *member, lw_proc *proc);

/* For whenever the VM gains or loses a procedure or a class. */
void lw_methods_forget(lw_methods *methods);

#endif
