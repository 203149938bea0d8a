#include "stress/calls/object.h"

#include "stress/calls/digest.h"

#include <laneway/host.h>

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static bool has_tag(const char *text)
{
    return strncmp(text, DESCRIPTOR_TAG, strlen(DESCRIPTOR_TAG)) == 0;
}

bool is_object(lw_type type, const char *text)
{
    return type.kind == LW_KIND_OBJECT && !type.dimensions && has_tag(text);
}

/* Slots are independent, so filling these three answers most declared types. */
static lw_status answer(lw_vm *vm, void *data, size_t argc, lw_value **argv, lw_value *result)
{
    (void)vm, (void)argc, (void)argv;
    const scope *where = data;
    if (where->on_callback)
        where->on_callback(where->callback_data);
    lw_set_int(result, 1);
    lw_set_float(result, 1);
    return lw_set_string(result, "1");
}

/* Cuts the descriptor up. */
static bool define_method(const scope *where, const char *class_name, char *descriptor,
                          problem *why)
{
    char *arguments = has_tag(descriptor) ? descriptor + strlen(DESCRIPTOR_TAG) : NULL;
    const char *member = strsep(&arguments, "|");
    const char *returns = strsep(&arguments, "|");
    if (!arguments)
        return problem_set(why, PROBLEM_ARGUMENT,
                           "a method is written as " DESCRIPTOR_TAG "NAME|TYPE|ARGUMENTS");
    char *name;
    if (asprintf(&name, "%s.%s", class_name, member) < 0)
        return problem_no_memory(why);
    lw_definition method = {.size = sizeof method,
                            .name = name,
                            .returns = returns,
                            .arguments = arguments,
                            .policy = LW_REENTRANT,
                            .function = answer,
                            .data = (void *)where};
    lw_status status = lw_define_method(where->vm, &method, NULL);
    free(name);
    return status == LW_OK || status == LW_DUPLICATE ||
           problem_from_vm(why, PROBLEM_ARGUMENT, where->vm, status);
}

bool object_parse(lw_value *value, const scope *where, const char *text, problem *why)
{
    char class_name[32];
    snprintf(class_name, sizeof class_name, "laneway.object%08" PRIx32,
             (uint32_t)digest_bytes(0, text, strlen(text)));
    char *copy = strdup(text);
    bool ok = (copy && lw_set_class(value, class_name) == LW_OK) || problem_no_memory(why);
    for (char *rest = copy; ok && rest;)
        ok = define_method(where, class_name, strsep(&rest, ";"), why);
    free(copy);
    return ok;
}
