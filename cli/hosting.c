#include "cli/hosting.h"

#include "cli/print/output.h"

#include <laneway/plugin.h>

#include <stdlib.h>
#include <unistd.h>

static const char *running;
static pid_t host; /* a plugin's own child processes may exit as they please */

static void remark_on_target(void *data, const char *target, bool from_environment)
{
    (void)data;
    remark("%s names '%s', which matches no plugin or procedure",
           from_environment ? "LANEWAY_POLICY" : "--policy", target);
}

void remark_on_unmatched_targets(lw_vm *vm, const char *policy)
{
    if (lw_unmatched_targets(vm, policy, remark_on_target, NULL) != LW_OK)
        remark("%s", lw_vm_error(vm));
}

void remark_on_strays(const stray_target *strays, size_t count)
{
    for (size_t i = 0; i < count; i++)
        remark_on_target(NULL, strays[i].name, strays[i].from_environment);
}

bool gather_declarations(const declarations *given, lw_load_options *options, problem *why)
{
    char *joined;
    bool ok = declarations_join(given, &joined, why);
    options->size = sizeof *options;
    options->declarations = joined;
    return ok;
}

void release_declarations(declarations *given, lw_load_options *options)
{
    free(given->files.items);
    free(given->texts.items);
    free((char *)options->declarations);
}

bool gather_calls(const written_calls *written, script *calls, problem *why)
{
    bool ok = true;
    for (size_t i = 0; ok && i < written->files.count; i++)
        ok = script_read(calls, written->files.items[i], why);
    for (size_t i = 0; ok && i < written->lines.count; i++)
        ok = script_add(calls, written->lines.items[i], NULL, why);
    return ok;
}

void release_calls(written_calls *written)
{
    free(written->files.items);
    free(written->lines.items);
}

static void report_early_exit(void)
{
    if (!running || getpid() != host)
        return;
    fflush(stdout);
    fail(PROBLEM_PLUGIN, "%s ended the process by calling exit()", running);
    _Exit((int)output_close(EXIT_UNTESTED));
}

void plugin_running(const char *name)
{
    if (!host) {
        host = getpid();
        atexit(report_early_exit);
    }
    running = name;
}
