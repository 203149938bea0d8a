/* What subcommands that load plugins have in common. */
#ifndef CLI_HOSTING_H
#define CLI_HOSTING_H

#include <laneway/vm.h>

/* Remarks on each target in --policy or LANEWAY_POLICY that names nothing in the VM. */
void remark_on_unmatched_targets(lw_vm *vm, const char *policy);

/* Says which plugin or procedure is about to run in this process, so that its calling exit() is
 * reported, with EXIT_UNTESTED. NULL says that no more will, and must come last. */
void plugin_running(const char *name);

#endif
