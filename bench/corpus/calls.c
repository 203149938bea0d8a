/* Prints the calls that `laneway check` makes up for the plugins, so that its peers get the same.
 */
#include "stress/generator/generator.h"

#include <stdio.h>
#include <stdlib.h>

static bool generate_all(script *calls, const catalogue *listed, problem *why)
{
    for (size_t i = 0; i < listed->count; i++) {
        const listed_plugin *plugin = &listed->plugins[i];
        for (size_t index = 0; index < plugin->info.proc_count; index++)
            if (!generate_calls(calls, plugin, index, DEFAULT_SEED, GENERATED_CALLS, why))
                return false;
    }
    return true;
}

int main(int argc, char **argv)
{
    const catalogue_plan plan = {.paths = {argv + 1, (size_t)argc - 1}};
    catalogue listed;
    script calls = {0};
    problem why;
    bool made = catalogue_read(&listed, &plan, &why) && generate_all(&calls, &listed, &why);
    if (!made)
        fprintf(stderr, "%s\n", why.text);
    for (size_t i = 0; made && i < calls.count; i++)
        puts(calls.lines[i].text);
    script_free(&calls);
    catalogue_free(&listed);
    return made ? EXIT_SUCCESS : EXIT_FAILURE;
}
