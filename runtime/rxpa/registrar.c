/* Nothing is made until all has been registered, since a class may come after its methods, and a
 * procedure's code after its declaration. An `option` is the cRexx language level, and a class's
 * `type` is always ".unknown": neither is kept. */
#include "runtime/rxpa/registrar.h"

#include "platform/memory.h"
#include "runtime/classes/construct.h"
#include "runtime/rxpa/table.h"
#include "runtime/text.h"

#include <string.h>

/* What <rxpa/crexxpa.h> gives a plugin that was compiled without PLUGIN_ID. */
#define DEFAULT_ID "rxplugin"

typedef struct registrar {
    lw_image *image;
    const lw_linked *linked; /* NULL for a file */
    lw_records records;
    size_t bodies; /* how many of them have code */
    bool out_of_memory;
    struct registrar *outer;
} registrar;

/* For the initialiser that this thread is running, if any. */
static LW_THREAD_LOCAL registrar *current;

static void collect(const lw_record *record)
{
    current->bodies += record->function != NULL;
    if (!lw_records_add(&current->records, record, lw_allocate))
        current->out_of_memory = true;
}

/* `id` may be NULL. A static provider's initialiser may open a library that registers another. */
static void take(const char *id, const lw_record *record)
{
    if (!record->name)
        return;
    if (current && (!id || (current->linked && strcmp(id, current->linked->id) == 0)))
        collect(record);
    else
        lw_linked_add(id, record);
}

void rxpa_addfunc_for_plugin(const char *id, rxpa_libfunc function, const char *name,
                             const char *option, const char *type, const char *arguments)
{
    (void)option;
    take(id, &(lw_record){LW_RECORD_PROCEDURE, .name = name, .returns = type,
                          .arguments = arguments, .function = function});
}

void rxpa_addfunc(rxpa_libfunc function, const char *name, const char *option, const char *type,
                  const char *arguments)
{
    rxpa_addfunc_for_plugin(NULL, function, name, option, type, arguments);
}

void rxpa_addclass(const char *name, const char *option, const char *type)
{
    (void)option, (void)type;
    take(NULL, &(lw_record){LW_RECORD_CLASS, .name = name});
}

void rxpa_addinterface(const char *name, const char *option, const char *type)
{
    (void)option, (void)type;
    take(NULL, &(lw_record){LW_RECORD_INTERFACE, .name = name});
}

void rxpa_addimplements(const char *name, const char *interface_name)
{
    if (interface_name)
        take(NULL, &(lw_record){LW_RECORD_IMPLEMENTS, .name = name, .part = interface_name});
}

void rxpa_addmember(const char *owner, const char *kind, const char *member, const char *type,
                    const char *arguments)
{
    if (kind && member)
        take(NULL, &(lw_record){LW_RECORD_MEMBER, .name = owner, .returns = type,
                                .arguments = arguments, .part = member, .member_kind = kind});
}

/* A file that registers outside its initialiser must not become a static provider. */

void lw_rxpa_add_procedure(rxpa_libfunc function, const char *name, const char *option,
                           const char *returns, const char *arguments)
{
    if (current)
        rxpa_addfunc(function, name, option, returns, arguments);
}

void lw_rxpa_add_class(const char *name, const char *option, const char *type)
{
    if (current)
        rxpa_addclass(name, option, type);
}

void lw_rxpa_add_interface(const char *name, const char *option, const char *type)
{
    if (current)
        rxpa_addinterface(name, option, type);
}

void lw_rxpa_add_implements(const char *name, const char *interface_name)
{
    if (current)
        rxpa_addimplements(name, interface_name);
}

void lw_rxpa_add_member(const char *owner, const char *kind, const char *member,
                        const char *returns, const char *arguments)
{
    if (current)
        rxpa_addmember(owner, kind, member, returns, arguments);
}

static bool add_member(lw_classes *classes, const lw_record *record)
{
    static const struct {
        const char *spelling;
        lw_member_kind kind;
    } kinds[] = {{"factory", LW_FACTORY},
                 {"method", LW_METHOD},
                 {"final method", LW_FINAL_METHOD},
                 {"method final", LW_FINAL_METHOD}};
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
        if (lw_spells(record->member_kind, strlen(record->member_kind), kinds[i].spelling))
            return lw_classes_add_member(classes, record->name,
                                         &(lw_member_info){record->part, kinds[i].kind,
                                                           record->returns,
                                                           .arguments = record->arguments});
    return true;
}

static bool add_to_classes(lw_classes *classes, const lw_record *record)
{
    if (record->kind == LW_RECORD_IMPLEMENTS)
        return lw_classes_implement(classes, record->name, record->part);
    if (record->kind == LW_RECORD_MEMBER)
        return add_member(classes, record);
    return record->kind == LW_RECORD_PROCEDURE ||
           lw_classes_declare(classes, record->name, record->kind == LW_RECORD_INTERFACE);
}

/* The name is the registrar's own copy, and is cut short for a moment. */
static bool is_method(const lw_classes *classes, const char *name)
{
    char *dot = strrchr(name, '.');
    if (!dot || classes->names.count == 0 || strstr(name, LW_SPECIAL_MARK))
        return false;
    *dot = '\0';
    bool has_owner = lw_classes_find(classes, name) != NULL;
    *dot = '.';
    return has_owner;
}

/* Of a name that is registered twice, the first stands. */
static bool add_procedure(lw_image *image, const lw_record *record)
{
    if (record->kind != LW_RECORD_PROCEDURE || lw_names_contain(&image->names, record->name))
        return true;
    lw_registration registration = {image->info.path,
                                    record->name,
                                    record->returns,
                                    record->arguments,
                                    record->function,
                                    .takes_foreign_values = lw_rxpa_tables()->foreign,
                                    .is_method = is_method(&image->classes, record->name)};
    lw_entry *entry = lw_entry_create(&registration);
    if (entry && record->function && !registration.takes_foreign_values &&
        strstr(record->name, LW_FACTORY_MEMBER))
        lw_entry_make_factory(entry);
    return lw_image_add(image, entry);
}

static lw_status build(const registrar *from, lw_failure *failure)
{
    const lw_record *first = from->records.first;
    bool built = !from->out_of_memory;
    for (const lw_record *record = first; built && record; record = record->next)
        built = add_to_classes(&from->image->classes, record);
    for (const lw_record *record = first; built && record; record = record->next)
        built = !record->function || add_procedure(from->image, record);
    for (const lw_record *record = first; built && record; record = record->next)
        built = record->function || add_procedure(from->image, record);
    return built ? LW_OK : lw_fail_plainly(failure, LW_NO_MEMORY, from->image->info.path);
}

static void dismiss(const registrar *ended)
{
    current = ended->outer;
    for (lw_record *record = ended->records.first, *next; record; record = next) {
        next = record->next;
        lw_free(record);
    }
}

lw_status lw_register_file(lw_image *image, void (*initializer)(const rxpa_helpers *helpers),
                           lw_failure *failure)
{
    LW_CLEANUP(dismiss) registrar into = {image, .outer = current};
    current = &into;
    initializer(&lw_rxpa_tables()->helpers);
    return build(&into, failure);
}

/* Gives the number of initialisers that registered code. */
static size_t replay(const lw_records *records)
{
    size_t count = 0;
    for (const lw_record *record = records->first; record; record = record->next) {
        size_t bodies = current->bodies;
        if (record->initializer)
            record->initializer();
        else
            collect(record);
        count += record->initializer && current->bodies > bodies;
    }
    return count;
}

static bool uses_namespace(const lw_linked *linked, const char *name)
{
    size_t length = strlen(name);
    for (const lw_record *record = linked->records.first; record; record = record->next)
        if (strncmp(record->name, name, length) == 0 && record->name[length] == '.')
            return true;
    return false;
}

lw_status lw_register_linked(lw_image *image, const lw_linked *linked, lw_failure *failure)
{
    lw_rxpa_tables(); /* settles which helpers it has */
    LW_CLEANUP(dismiss) registrar into = {image, linked, .outer = current};
    current = &into;
    size_t plugins = replay(&linked->records);
    if (plugins > 1 && (linked->v1 || linked->v2) && strcmp(linked->id, DEFAULT_ID) == 0)
        return lw_fail(failure, LW_WRONG_PLUGIN,
                       "%s is %zu plugins with the default id, so the claim of one would count for "
                       "all; compile each with its own -DPLUGIN_ID",
                       linked->path, plugins);
    /* cRexx's header gives an id with each procedure, and none with a class. */
    for (const lw_linked *other = lw_linked_first(); other; other = other->next)
        if (other->strays.first && (other == linked || uses_namespace(linked, other->id)))
            replay(&other->strays);
    into.out_of_memory |= !lw_linked_are_whole();
    return build(&into, failure);
}
