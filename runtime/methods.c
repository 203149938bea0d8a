#include "runtime/methods.h"

#include "platform/memory.h"

#include <string.h>

static size_t count_recent(const lw_methods *methods)
{
    return methods->remembered < LW_RECENT_METHODS ? methods->remembered : LW_RECENT_METHODS;
}

lw_proc *lw_methods_recall(const lw_methods *methods, const char *class_name,
                           const char *descriptor)
{
    for (size_t i = 0; i < count_recent(methods); i++) {
        const struct lw_recent_method *method = &methods->recent[i];
        if (strcmp(method->descriptor, descriptor) == 0 &&
            strcmp(method->class_name, class_name) == 0)
            return method->proc;
    }
    return NULL;
}

void lw_methods_remember(lw_methods *methods, const char *class_name, const char *descriptor,
                         lw_proc *proc)
{
    char *class_copy = lw_allocate(strlen(class_name) + strlen(descriptor) + 2);
    if (!class_copy)
        return;
    char *descriptor_copy = stpcpy(class_copy, class_name) + 1;
    stpcpy(descriptor_copy, descriptor);
    struct lw_recent_method *oldest = &methods->recent[methods->remembered++ % LW_RECENT_METHODS];
    lw_free(oldest->class_name);
    *oldest = (struct lw_recent_method){class_copy, descriptor_copy, proc};
}

void lw_methods_forget(lw_methods *methods)
{
    for (size_t i = 0; i < count_recent(methods); i++) {
        lw_free(methods->recent[i].class_name);
        methods->recent[i].class_name = NULL;
    }
    methods->remembered = 0;
}
