#include "stress/calls/call.h"

#include "stress/calls/notation.h"
#include "stress/calls/object.h"

#include <stdint.h>
#include <stdlib.h>

static bool check_count(const lw_proc_info *info, size_t count, problem *why)
{
    const lw_signature *signature = info->signature;
    if (count >= signature->minimum && count <= signature->maximum)
        return true;

    bool too_few = count < signature->minimum;
    size_t limit = too_few ? signature->minimum : signature->maximum;
    const char *bound = too_few ? "at least " : "at most ";
    problem_set(why, PROBLEM_ARGUMENT, "%s(%s) takes %s%zu argument%s, not %zu", info->name,
                signature->count ? info->arguments : "",
                signature->minimum == signature->maximum ? "" : bound, limit, limit == 1 ? "" : "s",
                count);
    why->status = LW_ARGUMENT_COUNT;
    return false;
}

static bool add_argument(call *bound, const scope *where, const char *text, problem *why)
{
    size_t index = bound->argc++;
    const lw_parameter *parameter = call_parameter(bound, index);
    lw_value *given = bound->given[index] = lw_value_create(where->vm);
    if (!given || !(bound->argv[index] = lw_value_create(where->vm)))
        return problem_no_memory(why);
    if (!(is_object(parameter->type, text) ? object_parse(given, where, text, why)
                                           : value_parse(given, parameter->type, text, why)))
        return problem_within(why, "%s, argument %zu (%s=%s)", lw_describe(bound->proc)->name,
                              index + 1, parameter->name, parameter->type.text);
    return lw_value_copy(bound->argv[index], given) == LW_OK || problem_no_memory(why);
}

bool call_bind_sources(call *bound, const scope *where, words line, const size_t *sources,
                       const call *earlier, problem *why)
{
    *bound = (call){0};
    if (line.count == 0)
        return problem_set(why, PROBLEM_USAGE, "a call starts with a procedure's name");
    bound->proc = scope_find(where, line.items[0], why);
    if (!bound->proc || !check_count(lw_describe(bound->proc), line.count - 1, why))
        return false;

    bound->argv = calloc(line.count, sizeof(lw_value *));
    bound->given = calloc(line.count, sizeof(lw_value *));
    bound->result = lw_value_create(where->vm);
    if (!bound->argv || !bound->given || !bound->result)
        return problem_no_memory(why);
    for (size_t i = 1; i < line.count; i++) {
        if (sources && sources[i] != NO_LINE)
            bound->argv[bound->argc++] = earlier[sources[i]].result;
        else if (!add_argument(bound, where, line.items[i], why))
            return false;
    }
    return true;
}

bool call_bind(call *bound, const scope *where, words line, problem *why)
{
    return call_bind_sources(bound, where, line, NULL, NULL, why);
}

bool call_bind_line(call *bound, const scope *where, const script *calls, size_t index,
                    problem *why)
{
    const script_line *line = &calls->lines[index];
    if (call_bind_sources(&bound[index], where, line->call, line->sources, bound, why))
        return true;
    return line->origin && problem_within(why, "%s", line->origin);
}

void call_release(call *bound)
{
    for (size_t i = 0; i < bound->argc; i++) {
        if (bound->given[i])
            lw_value_destroy(bound->argv[i]);
        lw_value_destroy(bound->given[i]);
    }
    lw_value_destroy(bound->result);
    free(bound->argv);
    free(bound->given);
    *bound = (call){0};
}

lw_status call_make(const call *bound)
{
    for (size_t i = 0; i < bound->argc; i++) {
        lw_status status = bound->given[i] ? lw_value_copy(bound->argv[i], bound->given[i]) : LW_OK;
        if (status != LW_OK)
            return status;
    }
    return lw_call(bound->proc, bound->argc, bound->argv, bound->result);
}

const lw_parameter *call_parameter(const call *bound, size_t index)
{
    const lw_signature *signature = lw_describe(bound->proc)->signature;
    return &signature->parameters[index < signature->count ? index : signature->count - 1];
}

bool call_changed(const call *bound, size_t index)
{
    return bound->given[index] &&
           digest_value(0, bound->argv[index]) != digest_value(0, bound->given[index]);
}
