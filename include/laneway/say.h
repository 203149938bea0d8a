/* A VM's output, which a plugin may take over by setting a say exit. Laneway itself says nothing.
 */
#ifndef LANEWAY_SAY_H
#define LANEWAY_SAY_H

#include <laneway/vm.h>

#include <stddef.h>

/* The text is counted, and need not end in a NUL. */
typedef void lw_say_function(void *data, const char *text, size_t length);

LW_BEGIN_DECLS

/* Sets where lw_say sends text while no plugin has an exit. With NULL, as at first, it goes
 * nowhere. [VM's thread] */
LW_API void lw_on_say(lw_vm *vm, lw_say_function *function, void *data);

/* Gives the text, with nothing added, to the exit that was set last in this VM, under its plugin's
 * policy; else to the host's function. [VM's thread] [may wait] [runs plugin] */
LW_API lw_status lw_say(lw_vm *vm, const char *text, size_t length);

LW_END_DECLS

#endif
