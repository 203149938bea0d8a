/* What the report gives to paste into a shell. */
#include "cli/check/report.h"

#include "cli/memory.h"
#include "cli/print/pasting.h"
#include "stress/text/text.h"

#include <errno.h>
#include <stdlib.h>

char *policy_line(const char *overrides)
{
    if (!overrides)
        return NULL;
    char *text;
    size_t length;
    FILE *out = allocated(open_memstream(&text, &length));
    paste_policy(out, overrides);
    return allocated(text_finish(out, &text));
}

char *replay_command(const check_plan *plan, const check_witness *witness)
{
    char *text;
    size_t length;
    FILE *out = allocated(open_memstream(&text, &length));
    const char *in_force = secure_getenv("LANEWAY_POLICY");
    if (in_force && *in_force)
        paste_policy(out, in_force);
    paste_word(out, program_invocation_name);
    paste_word(out, "check");
    paste_option(out, "--policy", plan->options.policy);
    paste_declarations(out, &plan->declared);
    paste_option(out, "--replay", witness->replay);
    if (plan->without_sandbox)
        paste_word(out, "--no-sandbox");
    bool options_ended = false;
    for (size_t i = 0; i < plan->paths.count; i++) {
        if (*plan->paths.items[i] == '-' && !options_ended) {
            paste_word(out, "--");
            options_ended = true;
        }
        paste_word(out, plan->paths.items[i]);
    }
    return allocated(text_finish(out, &text));
}
