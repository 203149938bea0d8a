#include "cli/reports/classes.h"

#include "cli/print/json.h"
#include "cli/print/output.h"

static const char *const KINDS[] = {
    [LW_FACTORY] = "factory", [LW_METHOD] = "method", [LW_FINAL_METHOD] = "final method"};

static const char *kind_of(const lw_class_info *class)
{
    return class->is_interface ? "interface" : "class";
}

static void print_class(const lw_class_info *class)
{
    fputc('\n', output());
    print_line("%s %s", kind_of(class), class->name);
    for (size_t i = 0; i < class->interface_count; i++)
        print_line("  implements %s", class->interfaces[i]);
    for (size_t i = 0; i < class->member_count; i++) {
        const lw_member_info *member = &class->members[i];
        print_line("  %s %s(%s) -> %s", KINDS[member->kind], member->name, member->arguments,
                   *member->returns ? member->returns : ".void");
    }
}

void print_classes(const listed_plugin *plugin)
{
    for (size_t i = 0; i < plugin->class_count; i++)
        print_class(&plugin->classes[i]);
}

static json_t *json_member(const lw_member_info *member)
{
    return json_pack("{so ss so so so}",                        //
                     "name", json_text(member->name),           //
                     "kind", KINDS[member->kind],               //
                     "returns", json_text(member->returns),     //
                     "arguments", json_text(member->arguments), //
                     "procedure", json_text(member->procedure));
}

static json_t *json_class(const lw_class_info *class)
{
    json_t *interfaces = json_array();
    for (size_t i = 0; i < class->interface_count; i++)
        json_array_append_new(interfaces, json_text(class->interfaces[i]));
    json_t *members = json_array();
    for (size_t i = 0; i < class->member_count; i++)
        json_array_append_new(members, json_member(&class->members[i]));
    return json_pack("{so ss so so}",                //
                     "name", json_text(class->name), //
                     "kind", kind_of(class),         //
                     "implements", interfaces,       //
                     "members", members);
}

json_t *json_classes(const listed_plugin *plugin)
{
    json_t *classes = json_array();
    for (size_t i = 0; i < plugin->class_count; i++)
        json_array_append_new(classes, json_class(&plugin->classes[i]));
    return classes;
}
