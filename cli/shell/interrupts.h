/* The signals that the shell's process gets. Handlers only take note, and wake await_ready. */
#ifndef CLI_SHELL_INTERRUPTS_H
#define CLI_SHELL_INTERRUPTS_H

#include "stress/text/problem.h"

/* On a terminal, SIGINT is noted. Otherwise it ends the shell, as SIGTERM and its like always do:
 * they restore the terminal, have `kill_children` called, and wait for the children. */
bool interrupts_open(bool on_terminal, void (*kill_children)(void), problem *why);

/* For a child: gives every signal the action that the shell started with. */
void interrupts_forget(void);

/* Waits for a signal, or for poll's `events` on the descriptor, which may be -1. Gives whether it
 * is ready. */
bool await_ready(int descriptor, short events);

/* Whether the signal has come since it was last taken. */
bool signal_pending(int number);
bool signal_take(int number);

#endif
