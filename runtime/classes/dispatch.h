/* From a class and a member's name, or a descriptor, to a method. */
#ifndef LW_RUNTIME_CLASSES_DISPATCH_H
#define LW_RUNTIME_CLASSES_DISPATCH_H

#include "platform/compiler.h"

#include <laneway/class.h>

#include <string.h>

#define LW_DESCRIPTOR_TAG "rxsig1|"

LW_INLINE bool lw_is_descriptor(const char *member)
{
    for (size_t i = 0; i < strlen(LW_DESCRIPTOR_TAG); i++)
        if (member[i] != LW_DESCRIPTOR_TAG[i])
            return false;
    return true;
}

/* Records that it is invalid. */
LW_COLD void lw_refuse_descriptor(lw_vm *vm, const char *descriptor);

/* The method that lw_call_method would call; else NULL, and the VM's failure says why. */
lw_proc *lw_method_of(lw_vm *vm, const lw_value *receiver, const char *member);

#endif
