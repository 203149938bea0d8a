/* The table of commands, and those that deal with VMs and the shell itself. */
#include "cli/memory.h"
#include "cli/print/json.h"
#include "cli/print/output.h"
#include "cli/print/table.h"
#include "cli/shell/shell.h"
#include "stress/text/names.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_VM_NAME = 32 };

static bool is_vm_name(const char *name)
{
    size_t length = 0;
    while (isalnum((unsigned char)name[length]) || name[length] == '_' || name[length] == '-')
        length++;
    return length > 0 && length <= LONGEST_VM_NAME && !name[length];
}

bool shell_switch(shell *self, const char *name, problem *why)
{
    size_t index = 0;
    while (index < self->vm_count && strcasecmp(self->vms[index].name, name) != 0)
        index++;
    if (!is_vm_name(name))
        return problem_set(why, PROBLEM_USAGE, "a VM's name is up to %d letters, digits, _ and -",
                           LONGEST_VM_NAME);
    if (index == MOST_VMS)
        return problem_set(why, PROBLEM_USAGE, "there can be at most %d VMs", MOST_VMS);
    if (index == self->vm_count)
        self->vms[self->vm_count++] = (machine){
            .name = allocated(strdup(name)), .index = &self->index, .unmatched = &self->unmatched};
    self->vm = &self->vms[index];
    return true;
}

static json_t *json_vms(const shell *self)
{
    json_t *list = json_array();
    for (const machine *vm = self->vms; vm < self->vms + self->vm_count; vm++)
        json_array_append_new(
            list, json_pack("{ss sI so}",                     //
                            "name", vm->name,                 //
                            "plugins", (json_int_t)vm->count, //
                            "process", vm->child.id ? json_integer(vm->child.id) : json_null()));
    return json_pack("{ss so}", "vm", self->vm->name, "vms", list);
}

static void print_vms(const shell *self)
{
    table rows = {.alignments = "lrrl"};
    table_headings(&rows, (const char *[]){"VM", "PLUGINS", "PROCESS", ""});
    for (const machine *vm = self->vms; vm < self->vms + self->vm_count; vm++) {
        table_cell(&rows, "%s", vm->name);
        table_cell(&rows, "%zu", vm->count);
        table_cell(&rows, "%.0d", vm->child.id);
        table_cell(&rows, "%s", vm == self->vm ? "current" : "");
    }
    table_print(&rows);
}

static bool run_vm(shell *self, words operands, problem *why)
{
    if (operands.count > 0 && !shell_switch(self, operands.items[0], why))
        return false;
    if (output_is_json())
        print_json(json_vms(self));
    else if (operands.count == 0)
        print_vms(self);
    return true;
}

/* A program that drives the shell gets an object for every command. */
static bool acknowledge(const char *key)
{
    if (output_is_json())
        print_json(json_pack("{sb}", key, true));
    return true;
}

static bool run_reset(shell *self, words operands, problem *why)
{
    (void)operands;
    return machine_close(self->vm, why) && acknowledge("reset");
}

static bool ask(shell *self, order_kind kind, problem *why)
{
    return machine_ask(self->vm, (order){.kind = kind, .line = self->line}, "", "between calls",
                       why);
}

static bool run_names(shell *self, words operands, problem *why)
{
    (void)operands;
    return ask(self, ORDER_PRINT_NAMES, why);
}

static bool run_stats(shell *self, words operands, problem *why)
{
    if (operands.count == 0)
        return ask(self, ORDER_PRINT_STATISTICS, why);
    if (strcasecmp(operands.items[0], "reset") != 0)
        return problem_set(why, PROBLEM_USAGE, "usage: :stats [reset]");
    return ask(self, ORDER_RESET_STATISTICS, why) && acknowledge("reset");
}

static json_t *json_help(void)
{
    json_t *list = json_array();
    for (const shell_command *each = shell_commands; each->name; each++)
        json_array_append_new(list, json_pack("{ss ss ss}", "name", each->name, "operands",
                                              each->operands, "job", each->job));
    return json_pack("{so}", "commands", list);
}

static bool run_help(shell *self, words operands, problem *why)
{
    (void)self, (void)operands, (void)why;
    if (output_is_json()) {
        print_json(json_help());
        return true;
    }
    table rows = {.alignments = "ll"};
    table_headings(&rows, (const char *[]){"NAMESPACE.PROCEDURE [ARG...]",
                                           "call it, and load its plugin if need be"});
    table_headings(&rows, (const char *[]){"NAME = CALL", "keep the result, to pass as $NAME"});
    for (const shell_command *each = shell_commands; each->name; each++) {
        table_cell(&rows, "%s %s", each->name, each->operands);
        table_cell(&rows, "%s", each->job);
    }
    table_print(&rows);
    return true;
}

static bool run_quit(shell *self, words operands, problem *why)
{
    (void)operands, (void)why;
    self->has_quit = true;
    return acknowledge("quit");
}

const shell_command shell_commands[] = {
    {":list", "", "list the plugins, loaded or not", 0, 0, OPERAND_NONE, run_list},
    {":describe", "PLUGIN|PROCEDURE", "show signatures and policies", 1, 1,
     OPERAND_PLUGIN_OR_PROCEDURE, run_describe},
    {":load", "PLUGIN [PROTOTYPE...]", "load a plugin, or a C library", 1, SIZE_MAX, OPERAND_PLUGIN,
     run_load},
    {":unload", "PLUGIN", "unload it, with its state", 1, 1, OPERAND_LOADED, run_unload},
    {":reload", "[PLUGIN]", "load it, or every loaded one, afresh", 0, 1, OPERAND_LOADED,
     run_reload},
    {":vm", "[NAME]", "switch to a VM, new or old; or list them", 0, 1, OPERAND_VM, run_vm},
    {":reset", "", "empty this VM", 0, 0, OPERAND_NONE, run_reset},
    {":names", "", "show the results that have names", 0, 0, OPERAND_NONE, run_names},
    {":stats", "[reset]", "show or clear this VM's statistics", 0, 1, OPERAND_RESET, run_stats},
    {":help", "", "show this", 0, SIZE_MAX, OPERAND_NONE, run_help},
    {":quit", "", "end the shell, as Ctrl-D does", 0, 0, OPERAND_NONE, run_quit},
    {0},
};

static const shell_command *find_unmarked(const char *word)
{
    const char *meant = strcasecmp(word, "exit") == 0 ? "quit" : word;
    for (const shell_command *each = shell_commands; each->name; each++)
        if (strcasecmp(each->name + 1, meant) == 0)
            return each;
    return NULL;
}

const shell_command *shell_find_command(const char *name)
{
    if (*name != COMMAND_MARK)
        return find_unmarked(name);
    const shell_command *found = NULL;
    for (const shell_command *each = shell_commands; each->name; each++) {
        if (strncasecmp(each->name, name, strlen(name)) != 0)
            continue;
        if (found)
            return NULL;
        found = each;
    }
    return found ? found : find_unmarked(name + 1);
}

static const char *command_at(const void *unused, size_t index)
{
    (void)unused;
    return shell_commands[index].name;
}

static bool run_words(shell *self, words line, problem *why)
{
    const shell_command *command = shell_find_command(line.items[0]);
    if (!command) {
        problem_set(why, PROBLEM_USAGE, "'%.80s' is not a command", line.items[0]);
        if (!suggest_names(line.items[0], command_at, NULL, why))
            problem_append(why, "; :help lists them");
        return false;
    }
    words operands = {line.items + 1, line.count - 1};
    if (operands.count < command->fewest || operands.count > command->most)
        return problem_set(why, PROBLEM_USAGE, "usage: %s%s%s", command->name,
                           *command->operands ? " " : "", command->operands);
    return command->run(self, operands, why);
}

void shell_run_command(shell *self, const char *line)
{
    words split;
    problem why;
    if (!words_split_typed(line, &split, &why) || !run_words(self, split, &why))
        shell_fail(self, &why);
    free(split.items);
}
