/* Say exits: the functions that plugins put in the way of a VM's output. */
#ifndef LW_RUNTIME_SAY_H
#define LW_RUNTIME_SAY_H

#include "runtime/call.h"

#include <laneway/plugin.h>

typedef void lw_say_exit_function(const char *text, size_t length);

/* Each plugin keeps its own, so that it goes when the plugin does. The latest in a VM counts. */
typedef struct lw_say_exit {
    lw_say_exit_function *function; /* NULL if it has none */
    size_t serial;
    lw_proc proc; /* what the function runs as; zero until it first does */
} lw_say_exit;

/* An initialiser or a session factory runs before there is a plugin to keep its exit. */
typedef struct lw_say_catcher {
    lw_say_exit_function **caught;
    const lw_frame *frame; /* a call that the code makes sets its own VM's */
    struct lw_say_catcher *outer;
} lw_say_catcher;

/* Until it is stopped, as a variable's LW_CLEANUP, what this thread sets goes to `caught`. */
void lw_say_catch(lw_say_catcher *catcher, lw_say_exit_function **caught);
void lw_say_stop_catching(const lw_say_catcher *catcher);

/* For the plugin whose session this thread has just made. */
void lw_say_hand_over(lw_say_exit_function *function);

/* Gives a new plugin the exit that its initialiser or its session factory set. */
void lw_say_adopt(lw_plugin *plugin);

/* The helpers. */
void lw_rxpa_set_say_exit(lw_say_exit_function *function);
void lw_rxpa_reset_say_exit(void);

#endif
