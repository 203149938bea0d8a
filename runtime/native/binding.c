#include "runtime/native/binding.h"

#include "platform/memory.h"
#include "runtime/loading/policy.h"
#include "runtime/text.h"

#include <stdio.h>

enum { LONGEST_NAME = 64, ARGUMENT_SIZE = LONGEST_NAME + sizeof ",expose ?=.boolean[]" };

static const char *const KINDS[] = {
    [LW_KIND_VOID] = ".void",     [LW_KIND_INT] = ".int",       [LW_KIND_FLOAT] = ".float",
    [LW_KIND_STRING] = ".string", [LW_KIND_BINARY] = ".binary", [LW_KIND_BOOLEAN] = ".boolean",
    [LW_KIND_OBJECT] = ".object"};

lw_status lw_binding_vet(const char *path, lw_failure *failure)
{
    return LW_HAVE_FFI ? LW_OK
                       : lw_fail(failure, LW_NOT_PLUGIN,
                                 "%s cannot be loaded as a plain C library: this Laneway was built "
                                 "without libffi (LANEWAY_FFI)",
                                 path);
}

/* Somewhere for the function to put a result, which a call may leave off its end. The first
 * parameter is rather what the function works on. */
static bool may_be_omitted(const lw_plan *plan, size_t index)
{
    const lw_passing *parameter = &plan->parameters[index];
    return !parameter->c.is_const &&
           (parameter->c.form == LW_C_REFERENCE || (index > 0 && !parameter->is_handle));
}

/* As RXPA would declare them. */
static void write_arguments(char *out, const lw_plan *plan)
{
    size_t required = plan->count;
    while (required > 0 && may_be_omitted(plan, required - 1))
        required--;
    *out = '\0';
    for (size_t i = 0; i < plan->count; i++) {
        const lw_passing *each = &plan->parameters[i];
        char name[LONGEST_NAME];
        if (lw_fold(*each->name) >= 'a' && lw_fold(*each->name) <= 'z')
            snprintf(name, sizeof name, "%s", each->name);
        else
            snprintf(name, sizeof name, "arg%zu", i + 1);
        out += sprintf(out, "%s%s%s%s=%s%s", i ? "," : "", each->c.is_const ? "" : "expose ",
                       i < required ? "" : "?", name, KINDS[each->kind],
                       each->c.form == LW_C_ARRAY ? "[]" : "");
    }
}

static const char *keep(char **room, const char *text)
{
    const char *kept = *room;
    *room = stpcpy(*room, text) + 1;
    return kept;
}

static size_t text_size(const lw_passing *passing)
{
    return strlen(passing->c.text) + strlen(passing->c.target) + 2;
}

static void fill_slot(lw_slot *slot, const lw_passing *passing, char **room, lw_type *type)
{
    slot->shortcut = lw_shortcut_for(passing);
    slot->as = *passing;
    slot->as.c.text = keep(room, passing->c.text);
    slot->as.c.target = keep(room, passing->c.target);
    slot->as.name = "";
    unsigned bits = passing->kind == LW_KIND_BOOLEAN ? 1 : passing->c.width * CHAR_BIT;
    slot->range = bits < 64 ? (UINT64_C(1) << bits) - 1 : UINT64_MAX;
    if (passing->kind == LW_KIND_VOID)
        slot->range = 0;
    slot->least = passing->c.is_signed ? -(int64_t)(slot->range / 2) - 1 : 0;
    type->c = &slot->as.c;
}

static bool bind(lw_entry *entry, const lw_plan *plan, void *function)
{
    size_t count = entry->info.signature ? plan->count : 0;
    size_t size = strlen(plan->prototype) + 1;
    for (size_t i = 0; i < count; i++)
        size += text_size(&plan->parameters[i]);
    size += entry->info.signature ? text_size(&plan->result) : 0;
    lw_binding *binding = lw_allocate_zeroed(1, sizeof *binding + count * sizeof(lw_slot) + size);
    entry->binding = binding;
    if (!binding)
        return false;
    char *room = (char *)(binding->slots + count);
    entry->info.prototype = keep(&room, plan->prototype);
    if (!entry->info.signature)
        return true;

    /* The entry is not yet published. */
    lw_signature *signature = (lw_signature *)entry->info.signature;
    lw_parameter *parameters = (lw_parameter *)signature->parameters;
    size_t places[LW_MAX_C_PARAMETERS];
    lw_invoker_prepare(&binding->invoker, plan, function, places);
    binding->count = entry->arity = count;
    fill_slot(&binding->result, &plan->result, &room, &signature->result);
    for (size_t i = 0; i < count; i++) {
        fill_slot(&binding->slots[i], &plan->parameters[i], &room, &parameters[i].type);
        binding->slots[i].as.name = parameters[i].name;
        binding->slots[i].place = places[i];
    }
    return true;
}

bool lw_binding_add(lw_image *image, const lw_plan *plan, void *function, const char *reason)
{
    char arguments[LW_MAX_C_PARAMETERS * ARGUMENT_SIZE];
    lw_registration registration = {.origin = image->info.path, .name = plan->name};
    if (!*plan->obstacle) {
        write_arguments(arguments, plan);
        registration.returns = KINDS[plan->result.kind];
        registration.arguments = arguments;
        registration.function = lw_caller_for(plan);
    }
    lw_entry *entry = lw_entry_create(&registration);
    if (!entry)
        return false;
    if (*plan->obstacle) {
        lw_free(entry->info.problem);
        entry->info.problem = lw_format("%s cannot be called: %s", plan->name, plan->obstacle);
    }
    if ((*plan->obstacle && !entry->info.problem) || !bind(entry, plan, function)) {
        lw_entry_destroy(entry);
        return false;
    }
    lw_entry_claim(entry, (lw_claim){LW_DECLARED_NONE, reason});
    return lw_image_add(image, entry);
}
