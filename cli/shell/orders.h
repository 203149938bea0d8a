/* What the shell and a VM's process say to each other. Each order gets one reply, and each of
 * these is followed on the socket by `size` bytes. The process prints its own answers. */
#ifndef CLI_SHELL_ORDERS_H
#define CLI_SHELL_ORDERS_H

#include "cli/command.h"

#include <stdbool.h>
#include <stddef.h>

typedef enum order_kind {
    ORDER_CALLS,  /* lines, each ending in a NUL; it stops at a procedure that the VM lacks */
    ORDER_LOAD,   /* a path and perhaps declarations, each ending in a NUL */
    ORDER_UNLOAD, /* the plugin at `index`, in order of loading */
    ORDER_PRINT_NAMES,
    ORDER_GIVE_NAMES,
    ORDER_PRINT_STATISTICS,
    ORDER_RESET_STATISTICS,
    ORDER_CLOSE /* the process exits instead of replying */
} order_kind;

typedef struct order {
    order_kind kind;
    size_t line; /* of the script, for the first answer; or 0 */
    size_t index;
    size_t size;
} order;

typedef enum reply_kind {
    /* To a load, the file that it mapped, a NUL, and what strays_write gives. To ORDER_GIVE_NAMES,
     * a name a line. */
    REPLY_DONE,
    REPLY_FAILED,  /* a problem */
    REPLY_MISSING, /* the procedure's name */
    REPLY_MUTE     /* standard output cannot be written */
} reply_kind;

typedef struct reply {
    reply_kind kind;
    size_t index; /* of a plugin that was loaded */
    size_t size;
} reply;

/* In shared memory, so that it is known after a crash. The shell clears it before each order. */
typedef struct progress_mark {
    bool begun;
    size_t lines_done;
    exit_status status; /* the worst of those lines' */
} progress_mark;

#endif
