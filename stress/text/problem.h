/* A failure, in words, for the caller to print. */
#ifndef STRESS_TEXT_PROBLEM_H
#define STRESS_TEXT_PROBLEM_H

#include <laneway/vm.h>

#include <stdbool.h>

#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))

typedef enum problem_kind {
    PROBLEM_USAGE,     /* the command line, or the quoting of a call */
    PROBLEM_LOAD,      /* a plugin did not load */
    PROBLEM_PROCEDURE, /* there is no such procedure, or it cannot be called */
    PROBLEM_ARGUMENT,  /* the arguments do not fit the signature */
    PROBLEM_PLUGIN,    /* a plugin ended the process */
    PROBLEM_SYSTEM     /* memory, threads, processes or output */
} problem_kind;

/* Holds no pointers, so it can be handed from one process to another. */
typedef struct problem {
    problem_kind kind;
    lw_status status; /* if the library gave one; else LW_OK */
    char text[8192];  /* may quote a user's or a plugin's bytes as they are */
} problem;

/* Each of these gives false, for the failing function to return. */

PRINTF_LIKE(3) bool problem_set(problem *why, problem_kind kind, const char *format, ...);

/* Takes the VM's last error. */
bool problem_from_vm(problem *why, problem_kind kind, const lw_vm *vm, lw_status status);

bool problem_no_memory(problem *why);

PRINTF_LIKE(2) bool problem_append(problem *why, const char *format, ...);

/* Puts "CONTEXT: " before the text. */
PRINTF_LIKE(2) bool problem_within(problem *why, const char *format, ...);

#endif
