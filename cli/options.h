/* A subcommand's command line. Options may come before or after operands, `--` ends them, and a
 * negative number is an operand. Every subcommand has --json and --help. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "cli/command.h"
#include "stress/text/words.h"

#include <stdint.h>

/* Exactly one of the pointers is set, and says both what the option takes and where that goes. */
typedef struct option_spec {
    const char *name;
    const char *placeholder; /* for --help; NULL for a flag */
    const char *help;
    bool *flag;
    const char **text;
    words *list;      /* may be repeated; the caller frees `items`, whatever the outcome */
    size_t *count;    /* from 1 to `most` */
    double *real;     /* above 0, and up to `most` */
    uint64_t *number; /* from 0 to INT64_MAX, which JSON can hold */
    size_t most;
    const char *implied; /* if set, the value is optional, follows "=", and defaults to this */
    char letter;         /* of its short form, which takes a value; or 0 */
} option_spec;

#define POLICY_OPTION(target)                                                                      \
    {                                                                                              \
        "policy", "LIST",                                                                          \
            "overrides: TARGET=legacy, reentrant, lane:NAME or private, with commas",              \
            .text = (target)                                                                       \
    }

#define NO_SANDBOX_OPTION(target)                                                                  \
    {                                                                                              \
        "no-sandbox", NULL, "run the plugin with all of your rights", .flag = (target)             \
    }
#define SEED_OPTION(target)                                                                        \
    {                                                                                              \
        "seed", "N", "decides the made-up arguments (default 1)", .number = (target)               \
    }

typedef struct syntax {
    const char *operands; /* such as "PLUGIN NAME [ARG...]" */
    size_t fewest_operands;
    const char *description;    /* whole lines */
    const option_spec *options; /* ends with {0} */
} syntax;

/* Stores the options, and gathers the operands within argv. Gives false, with the exit status, if
 * the subcommand should end at once: it has printed the help or a complaint. */
bool options_parse(const syntax *rules, int argc, char **argv, words *operands,
                   exit_status *status);

#endif
