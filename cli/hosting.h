/* What subcommands that load plugins have in common. */
#ifndef CLI_HOSTING_H
#define CLI_HOSTING_H

#include "stress/calls/declarations.h"
#include "stress/calls/script.h"
#include "stress/catalogue/catalogue.h"

/* Remarks on each target in --policy or LANEWAY_POLICY that names nothing in the VM. */
void remark_on_unmatched_targets(lw_vm *vm, const char *policy);

/* The same for what a catalogue found. */
void remark_on_strays(const stray_target *strays, size_t count);

#define DECLARE_OPTIONS(declared)                                                                  \
    {"declare", "'PROTOTYPE'", "PLUGIN is a C library with this function; repeat for more",        \
     .list = &(declared)->texts},                                                                  \
    {                                                                                              \
        "declarations", "FILE", "a file of prototypes; also --declare @FILE",                      \
            .list = &(declared)->files                                                             \
    }

/* Completes the options with what DECLARE_OPTIONS were given. */
bool gather_declarations(const declarations *given, lw_load_options *options, problem *why);

/* Frees the lists, and what gather_declarations made of them, if it ran. */
void release_declarations(declarations *given, lw_load_options *options);

/* What --calls and --call were given. */
typedef struct written_calls {
    words files;
    words lines;
} written_calls;

#define CALL_OPTIONS(written)                                                                      \
    {"call", "'NAME ARG...'", "a call to make, quoted as in a shell; repeat for more",             \
     .list = &(written)->lines},                                                                   \
    {                                                                                              \
        "calls", "FILE", "a file of calls, one to a line", .list = &(written)->files               \
    }

/* Adds the files' lines and then the others. */
bool gather_calls(const written_calls *written, script *calls, problem *why);

void release_calls(written_calls *written);

/* Says which plugin or procedure is about to run in this process, so that its calling exit() is
 * reported, with EXIT_UNTESTED. NULL says that no more will, and must come last. */
void plugin_running(const char *name);

#endif
