#include "runtime/loading/overrides.h"

#include "platform/memory.h"
#include "runtime/text.h"

#include <stdlib.h>
#include <string.h>

static char *trim(char *text)
{
    while (lw_blank_length(text))
        text += lw_blank_length(text);
    char *end = text;
    for (char *at = text; *at;) {
        size_t blank = lw_blank_length(at);
        at += blank ? blank : 1;
        end = blank ? end : at;
    }
    *end = '\0';
    return text;
}

static lw_status parse_policy(lw_override *override, char *policy, const char *source,
                              lw_failure *failure)
{
    size_t length = strcspn(policy, ":");
    char *lane = policy[length] ? trim(policy + length + 1) : NULL;
    while (length > 0 && lw_is_blank(policy[length - 1]))
        length--;
    override->policy = LW_LEGACY;
    while (override->policy <= LW_PRIVATE &&
           !lw_spells(policy, length, lw_policy_name(override->policy)))
        override->policy++;
    if (override->policy > LW_PRIVATE || override->policy == LW_SESSION ||
        (lane && override->policy != LW_NAMED_LANE))
        return lw_fail(
            failure, LW_BAD_POLICY,
            "%s: %s cannot be given the policy \"%s\"; use legacy, reentrant, lane:NAME or private",
            source, override->target, policy);
    if (override->policy == LW_LEGACY)
        override->lane = &lw_process_lane;
    if (override->policy != LW_NAMED_LANE)
        return LW_OK;

    lw_status status = lw_lane_named(lane, &override->lane);
    if (status == LW_INVALID)
        return lw_fail(failure, LW_BAD_POLICY,
                       "%s: %s cannot be given the policy \"%s\"; write lane:NAME, with 1 to %d "
                       "letters, digits, '.', '_' or '-'",
                       source, override->target, policy, LW_MAX_LANE_NAME);
    return status == LW_OK ? LW_OK : lw_fail_plainly(failure, status, policy);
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
    if (strpbrk(override->target, "*?"))
        return lw_fail(failure, LW_BAD_POLICY,
                       "%s: \"%s\" is a wildcard; name a procedure, or a plugin file's stem",
                       source, override->target);
    return parse_policy(override, trim(equals + 1), source, failure);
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

const char *lw_file_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* libz.so.1 goes by that, by libz.so and by libz. */
static bool is_called(const char *name, const char *target)
{
    const char *ends[] = {name + strlen(name), strrchr(name, '.'), strstr(name, ".so.")};
    for (size_t i = 0; i < sizeof ends / sizeof *ends; i++)
        if (ends[i] && lw_spells(name, (size_t)(ends[i] - name), target))
            return true;
    return false;
}

void lw_overrides_aim(lw_overrides *overrides, const char *path, const lw_names *procedures)
{
    for (size_t i = 0; i < overrides->count; i++) {
        lw_override *override = &overrides->items[i];
        lw_match match = {0};
        if (procedures)
            lw_names_search(procedures, override->target, &match);
        override->procedure = lw_matched(&match);
        override->whole_plugin = is_called(lw_file_name(path), override->target);
    }
}

const lw_override *lw_override_for(const lw_overrides *overrides, const void *procedure)
{
    const lw_override *best = NULL;
    int best_rank = 0;
    for (size_t i = 0; i < overrides->count; i++) {
        const lw_override *override = &overrides->items[i];
        /* A procedure may have its file's name, and is private only if the whole plugin is. */
        bool by_name =
            procedure && override->procedure == procedure && override->policy != LW_PRIVATE;
        int rank = 2 * override->from_environment + by_name;
        if ((by_name || override->whole_plugin) && rank >= best_rank) {
            best = override;
            best_rank = rank;
        }
    }
    return best;
}
