#ifndef LW_RUNTIME_HOST_H
#define LW_RUNTIME_HOST_H

#include <laneway/vm.h>

/* Frees everything that the host has defined in the VM. */
void lw_host_procs_free(lw_vm *vm);

#endif
