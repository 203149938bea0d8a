#include "runtime/entry.h"

#include "platform/memory.h"
#include "runtime/signature.h"
#include "runtime/text.h"

#include <string.h>

static size_t arity_of(const lw_signature *signature)
{
    for (size_t i = 0; i < signature->count; i++)
        if (signature->parameters[i].optional)
            return LW_NO_ARITY;
    return signature->maximum == SIZE_MAX ? LW_NO_ARITY : signature->maximum;
}

/* Gives the entry a signature or a problem, unless memory is short. */
static void read_declaration(lw_entry *entry, const lw_registration *registration)
{
    lw_proc_info *info = &entry->info;
    if (!registration->function) {
        info->problem = lw_format("%s is only declared by %s, which has no code for it", info->name,
                                  registration->origin);
        return;
    }
    lw_signature *signature = NULL;
    lw_flaw flaw;
    lw_status status = lw_signature_parse(info->returns, info->arguments, registration->is_method,
                                          &signature, &flaw);
    if (status == LW_OK) {
        info->signature = signature;
        entry->arity = entry->takes_foreign_values ? LW_NO_ARITY : arity_of(signature);
    } else if (status == LW_BAD_SIGNATURE) {
        info->problem = lw_format("RXPA_IMPORT_SIGNATURE_INVALID: %s declares the %s of %s as "
                                  "\"%s\": at character %zu, %s",
                                  registration->origin, flaw.field, info->name, flaw.declaration,
                                  flaw.offset + 1, flaw.reason);
    }
}

lw_entry *lw_entry_create(const lw_registration *registration)
{
    const char *name = registration->name;
    const char *returns = registration->returns ? registration->returns : "";
    const char *arguments = registration->arguments ? registration->arguments : "";
    lw_entry *entry =
        lw_allocate(sizeof *entry + strlen(name) + strlen(returns) + strlen(arguments) + 3);
    if (!entry)
        return NULL;
    char *returns_copy = stpcpy(entry->text, name) + 1;
    char *arguments_copy = stpcpy(returns_copy, returns) + 1;
    stpcpy(arguments_copy, arguments);
    entry->info =
        (lw_proc_info){.name = entry->text, .returns = returns_copy, .arguments = arguments_copy};
    entry->function = registration->function;
    entry->binding = NULL;
    entry->ordinal = 0;
    entry->takes_foreign_values = registration->takes_foreign_values;
    entry->arity = LW_NO_ARITY;

    read_declaration(entry, registration);
    if (!entry->info.signature && !entry->info.problem) {
        lw_free(entry);
        return NULL;
    }
    return entry;
}

void lw_entry_destroy(lw_entry *entry)
{
    if (!entry)
        return;
    lw_free(entry->info.signature);
    lw_free(entry->info.problem);
    lw_free(entry->binding);
    lw_free(entry);
}
