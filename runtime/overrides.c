#include "runtime/overrides.h"

#include "platform/memory.h"
#include "runtime/text.h"

#include <stdlib.h>
#include <string.h>

static char *trim(char *text)
{
    while (lw_is_blank(*text))
        text++;
    for (char *end = text + strlen(text); end > text && lw_is_blank(end[-1]);)
        *--end = '\0';
    return text;
}

static lw_status parse_override(lw_override *override, char *text, lw_failure *failure)
{
    const char *source = override->from_environment ? "LANEWAY_POLICY" : "the policy option";
    char *equals = strchr(text, '=');
    if (!equals || equals == text)
        return lw_fail(failure, LW_BAD_POLICY, "%s: \"%s\" is not of the form TARGET=POLICY",
                       source, text);
    *equals = '\0';
    override->target = trim(text);
    const char *policy = trim(equals + 1);

    if (strpbrk(override->target, "*?"))
        return lw_fail(failure, LW_BAD_POLICY,
                       "%s: \"%s\" is a wildcard; name a procedure, or a plugin file's stem",
                       source, override->target);
    for (override->policy = LW_LEGACY; override->policy <= LW_REENTRANT; override->policy++)
        if (lw_spells(policy, strlen(policy), lw_policy_name(override->policy)))
            return LW_OK;
    return lw_fail(failure, LW_BAD_POLICY,
                   "%s: %s cannot be given the policy \"%s\"; use legacy or reentrant", source,
                   override->target, policy);
}

static lw_status parse_list(lw_overrides *overrides, char *text, bool from_environment,
                            lw_failure *failure)
{
    lw_status status = LW_OK;
    while (text && status == LW_OK) {
        char *item = trim(strsep(&text, ","));
        if (!*item)
            continue;
        lw_override *override = &overrides->items[overrides->count++];
        *override = (lw_override){.from_environment = from_environment};
        status = parse_override(override, item, failure);
    }
    return status;
}

static size_t count_items(const char *text)
{
    size_t count = 1;
    for (; *text; text++)
        count += *text == ',';
    return count;
}

lw_status lw_overrides_read(lw_overrides *overrides, const char *options, lw_failure *failure)
{
    *overrides = (lw_overrides){0};
    const char *environment = secure_getenv("LANEWAY_POLICY");
    if (!options && !environment)
        return LW_OK;
    options = options ? options : "";
    environment = environment ? environment : "";

    size_t most = count_items(options) + count_items(environment);
    overrides->items =
        lw_allocate(most * sizeof(lw_override) + strlen(options) + strlen(environment) + 2);
    if (!overrides->items)
        return lw_fail_plainly(failure, LW_NO_MEMORY, "cannot read the policy overrides");
    char *options_copy = (char *)(overrides->items + most);
    char *environment_copy = stpcpy(options_copy, options) + 1;
    stpcpy(environment_copy, environment);

    lw_status status = parse_list(overrides, options_copy, false, failure);
    return status == LW_OK ? parse_list(overrides, environment_copy, true, failure) : status;
}

void lw_overrides_aim(lw_overrides *overrides, const char *file_name, const lw_names *procedures)
{
    const char *extension = strrchr(file_name, '.');
    size_t length = strlen(file_name);
    size_t stem_length = extension ? (size_t)(extension - file_name) : length;
    for (size_t i = 0; i < overrides->count; i++) {
        lw_override *override = &overrides->items[i];
        lw_match match = {0};
        lw_names_search(procedures, override->target, &match);
        override->procedure = lw_matched(&match);
        override->whole_plugin = lw_spells(file_name, stem_length, override->target) ||
                                 lw_spells(file_name, length, override->target);
    }
}

const lw_override *lw_override_for(const lw_overrides *overrides, const void *procedure)
{
    const lw_override *best = NULL;
    int best_rank = 0;
    for (size_t i = 0; i < overrides->count; i++) {
        const lw_override *override = &overrides->items[i];
        bool by_name = override->procedure == procedure;
        int rank = 2 * override->from_environment + by_name;
        if ((by_name || override->whole_plugin) && rank >= best_rank) {
            best = override;
            best_rank = rank;
        }
    }
    return best;
}
