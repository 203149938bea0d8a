#include "runtime/classes/classes.h"

#include "platform/memory.h"

#include <string.h>

lw_class *lw_classes_find(const lw_classes *classes, const char *name)
{
    lw_match match = {0};
    lw_names_search(&classes->names, name, &match);
    return lw_matched(&match);
}

/* NULL if memory is short. */
static lw_class *mention(lw_classes *classes, const char *name)
{
    lw_class *class = lw_classes_find(classes, name);
    if (class || !(class = lw_allocate_zeroed(1, sizeof *class + strlen(name) + 1)))
        return class;
    stpcpy(class->name, name);
    class->info.name = class->name;
    if (lw_names_add(&classes->names, class->name, class))
        return class;
    lw_free(class);
    return NULL;
}

bool lw_classes_declare(lw_classes *classes, const char *name, bool is_interface)
{
    lw_class *class = mention(classes, name);
    if (!class || class->is_declared)
        return class != NULL;
    if (!LW_MAKE_ROOM(classes->declared, classes->count))
        return false;
    classes->declared[classes->count++] = class;
    class->is_declared = true;
    class->info.is_interface = is_interface;
    return true;
}

bool lw_classes_implement(lw_classes *classes, const char *name, const char *interface_name)
{
    lw_class *class = mention(classes, name);
    lw_class *interface = mention(classes, interface_name);
    if (!class || !interface)
        return false;
    lw_class_info *info = &class->info;
    for (size_t i = 0; i < info->interface_count; i++)
        if (info->interfaces[i] == interface->name)
            return true;
    if (!LW_MAKE_ROOM(info->interfaces, info->interface_count) ||
        !LW_MAKE_ROOM(interface->implementers, interface->implementer_count))
        return false;
    ((const char **)info->interfaces)[info->interface_count++] = interface->name;
    interface->implementers[interface->implementer_count++] = class->name;
    return true;
}

/* For the caller to free; NULL if memory is short. */
static char *name_procedure(const char *owner, const lw_member_info *member)
{
    bool is_factory = member->kind == LW_FACTORY;
    char *name = lw_allocate(strlen(owner) + sizeof LW_FACTORY_MEMBER + 1 + strlen(member->name));
    char *end = name ? stpcpy(stpcpy(name, owner), is_factory ? LW_FACTORY_MEMBER : "") : NULL;
    if (end && !(is_factory && strcmp(member->name, "*") == 0))
        stpcpy(stpcpy(end, "."), member->name);
    return name;
}

/* Takes `procedure`, unless it fails. The other texts are one block, which starts with the name. */
static bool keep_member(lw_classes *classes, lw_class *class, const lw_member_info *member,
                        const char *procedure)
{
    lw_class_info *info = &class->info;
    char *name =
        lw_allocate(strlen(member->name) + strlen(member->returns) + strlen(member->arguments) + 3);
    if (!name || !LW_MAKE_ROOM(info->members, info->member_count) ||
        !lw_names_add(&classes->members, procedure, class)) {
        lw_free(name);
        return false;
    }
    char *returns = stpcpy(name, member->name) + 1;
    char *arguments = stpcpy(returns, member->returns) + 1;
    stpcpy(arguments, member->arguments);
    ((lw_member_info *)info->members)[info->member_count++] =
        (lw_member_info){name, member->kind, returns, arguments, procedure};
    return true;
}

bool lw_classes_add_member(lw_classes *classes, const char *owner, const lw_member_info *member)
{
    lw_class *class = mention(classes, owner);
    if (!class)
        return false;
    char *procedure = name_procedure(class->name, member);
    bool is_repeat = procedure && lw_names_contain(&classes->members, procedure);
    if (procedure && !is_repeat && keep_member(classes, class, member, procedure))
        return true;
    lw_free(procedure);
    return is_repeat;
}

static void free_class(lw_class *class)
{
    for (size_t i = 0; i < class->info.member_count; i++) {
        lw_free(class->info.members[i].name);
        lw_free(class->info.members[i].procedure);
    }
    lw_free(class->info.members);
    lw_free(class->info.interfaces);
    lw_free(class->implementers);
    lw_free(class);
}

void lw_classes_free(lw_classes *classes)
{
    for (size_t slot = 0; slot < classes->names.capacity; slot++)
        if (classes->names.slots[slot].name)
            free_class(classes->names.slots[slot].thing);
    lw_free(classes->declared);
    lw_names_free(&classes->names);
    lw_names_free(&classes->members);
    *classes = (lw_classes){0};
}
