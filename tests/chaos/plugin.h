/* The chaos test's plugins, which leave all that they do to the program. */
#ifndef TESTS_CHAOS_PLUGIN_H
#define TESTS_CHAOS_PLUGIN_H

#include <stdbool.h>

/* PLAIN and PASSING have no manifest. No load of the last two succeeds, so their code is mapped and
 * closed over and over. */
enum plugin { PLAIN, LEFT, RIGHT, PASSING, DOOMED, PLUGIN_COUNT, LASTING_PLUGINS = PASSING };

/* In order of registration. DEMOTED claims a session, and is overridden to be legacy as well. */
enum procedure { LEGACY, DEMOTED, SESSION, REENTRANT, PROCEDURE_COUNT };

#pragma GCC visibility push(default)
/* Gives false for a signal. `call_back` acts through `callmethod`. */
bool chaos_run(enum plugin plugin, enum procedure procedure, void (*call_back)(void *receiver));
void chaos_initialise(enum plugin plugin);
void *chaos_create(enum plugin plugin);
void chaos_destroy(void *state);
int chaos_enter(void *state, void **cookie);
void chaos_leave(enum plugin plugin, void *cookie);
#pragma GCC visibility pop

#endif
