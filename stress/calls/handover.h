/* Load options for a program that the command runs. Declarations can outgrow a command line. */
#ifndef STRESS_CALLS_HANDOVER_H
#define STRESS_CALLS_HANDOVER_H

#include <laneway/plugin.h>

/* Gives a descriptor that stays open across exec; -1, with errno set, on failure. */
int handover_give(const lw_load_options *options);

/* Closes the descriptor. The texts last until the program ends. */
bool handover_take(int descriptor, lw_load_options *options);

#endif
