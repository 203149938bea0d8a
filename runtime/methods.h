/* The methods that a VM's plugins have called, by class and descriptor. */
#ifndef LW_RUNTIME_METHODS_H
#define LW_RUNTIME_METHODS_H

#include <laneway/proc.h>

/* Zero is empty. */
typedef struct lw_methods {
    struct lw_remembered **buckets;
    size_t count;
} lw_methods;

/* NULL if it is not there. */
lw_proc *lw_methods_recall(const lw_methods *methods, const char *class_name,
                           const char *descriptor);

/* Does nothing if memory is short. */
void lw_methods_remember(lw_methods *methods, const char *class_name, const char *descriptor,
                         lw_proc *proc);

/* For whenever the VM gains or loses a procedure. */
void lw_methods_forget(lw_methods *methods);

#endif
