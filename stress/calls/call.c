#include "stress/calls/call.h"

#include "stress/calls/digest.h"
#include "stress/calls/notation.h"
#include "stress/calls/object.h"
#include "stress/text/text.h"

#include <errno.h>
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
    problem_set(why, PROBLEM_ARGUMENT, "%s(%s) takes %s%zu argument%s, not %zu%s", info->name,
                signature->count ? info->arguments : "",
                signature->minimum == signature->maximum ? "" : bound, limit, plural(limit), count,
                signature->has_receiver ? ", counting the receiver" : "");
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
                              index + 1, parameter->name,
                              parameter->type.c ? parameter->type.c->text : parameter->type.text);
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

    /* What a C function writes to an omitted argument is wanted too. */
    const lw_proc_info *info = lw_describe(bound->proc);
    size_t count = info->prototype ? 1 + info->signature->count : line.count;
    bound->argv = calloc(count, sizeof(lw_value *));
    bound->given = calloc(count, sizeof(lw_value *));
    bound->result = lw_value_create(where->vm);
    if (!bound->argv || !bound->given || !bound->result)
        return problem_no_memory(why);
    for (size_t i = 1; i < count; i++) {
        if (sources && i < line.count && sources[i] != NO_LINE)
            bound->argv[bound->argc++] = *call_product((call *)&earlier[sources[i]], NULL);
        else if (!add_argument(bound, where, i < line.count ? line.items[i] : "", why))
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
    errno = 0;
    return lw_call(bound->proc, bound->argc, bound->argv, bound->result);
}

const lw_parameter *call_parameter(const call *bound, size_t index)
{
    return parameter_at(lw_describe(bound->proc)->signature, index);
}

bool call_changed(const call *bound, size_t index)
{
    lw_type type = call_parameter(bound, index)->type;
    return bound->given[index] &&
           digest_typed(0, bound->argv[index], type) != digest_typed(0, bound->given[index], type);
}

uint64_t call_digest(uint64_t digest, const call *bound, bool with_result)
{
    if (with_result)
        digest = digest_typed(digest, bound->result, lw_describe(bound->proc)->signature->result);
    for (size_t i = 0; i < bound->argc; i++)
        if (bound->given[i])
            digest = digest_typed(digest, bound->argv[i], call_parameter(bound, i)->type);
    return digest;
}

lw_value **call_product(call *bound, lw_type *type)
{
    lw_type found = bound->proc ? lw_describe(bound->proc)->signature->result : (lw_type){0};
    lw_value **product = &bound->result;
    for (size_t i = 0; found.c && found.c->form == LW_C_NUMBER && i < bound->argc; i++) {
        const lw_parameter *each = call_parameter(bound, i);
        if (each->type.kind == LW_KIND_OBJECT && each->exposed && bound->given[i] &&
            slots_set(bound->given[i]) == 0) {
            found = each->type;
            product = &bound->argv[i];
        }
    }
    if (type)
        *type = found;
    return product;
}
