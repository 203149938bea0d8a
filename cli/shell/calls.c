/* Lines of calls go to the VM many at a time. The shell steps in where one cannot be made. */
#include "cli/print/output.h"
#include "cli/shell/shell.h"
#include "stress/text/text.h"

#include <string.h>

enum { LONGEST_QUOTED = 80 };

/* The lines that are still to be answered. */
typedef struct batch {
    const char *at;
    const char *end;
} batch;

void shell_fail(shell *self, const problem *why)
{
    exit_status status = fail_with(why);
    self->status = worse_status(self->status, why->kind == PROBLEM_PLUGIN ? EXIT_UNTESTED : status);
}

/* Goes past that many lines, and any blank ones after them. */
static void advance(shell *self, batch *lines, size_t count)
{
    for (size_t i = 0; lines->at < lines->end && (i < count || !*lines->at); i++) {
        lines->at += strlen(lines->at) + 1;
        self->line += self->line > 0;
    }
    output_answer_line(self->line);
}

static bool tell_of_loss(const machine *vm, const batch *lines, problem *why)
{
    const char *line = lines->at < lines->end ? lines->at : "";
    size_t length = character_start(line, strnlen(line, LONGEST_QUOTED));
    char during[LONGEST_QUOTED + 16];
    snprintf(during, sizeof during, "in <%.*s%s>", (int)length, line, line[length] ? "..." : "");
    return machine_tell_of_loss(vm, *line ? during : "after a call", why);
}

/* Has the VM answer as many lines as it can. */
static bool send_lines(shell *self, batch *lines, problem *why)
{
    machine *vm = self->vm;
    if (!machine_check_files(vm, why))
        return false;
    machine_remark_on_old_code(vm);
    order given = {ORDER_CALLS, self->line, .size = (size_t)(lines->end - lines->at)};
    bool replied = machine_send(vm, given, lines->at, why);
    if (!replied && why->kind != PROBLEM_PLUGIN)
        return false;
    self->status = worse_status(self->status, vm->child.mark.status);
    advance(self, lines, vm->child.mark.lines_done);
    return replied || tell_of_loss(vm, lines, why);
}

/* Whether the line starts with that name, which is a command's without its mark. */
static bool is_bare_command(const char *line, const char *name)
{
    size_t length = strcspn(line, BLANKS);
    return strncmp(line, name, length) == 0 && !name[length] && shell_find_command(name);
}

/* For a line whose procedure the VM lacks: loads its plugin, or runs the line as a command. */
static bool make_up_for(shell *self, batch *lines, const char *name, problem *why)
{
    offer *file = finder_procedure(&self->index, name, why);
    if (!file && why->kind != PROBLEM_SYSTEM && is_bare_command(lines->at, name)) {
        shell_run_command(self, lines->at);
        advance(self, lines, 1);
        return true;
    }
    if (!file)
        return false;
    size_t before = self->vm->count;
    if (!machine_load(self->vm, file, why))
        return false;
    return self->vm->count > before ||
           problem_set(why, PROBLEM_PROCEDURE,
                       "%s has that procedure in the sandbox, but not in VM %s", file->path,
                       self->vm->name);
}

void shell_make_calls(shell *self, const char *text, size_t size)
{
    batch lines = {text, text + size};
    advance(self, &lines, 0);
    while (lines.at < lines.end && !self->has_quit) {
        const process *child = &self->vm->child;
        problem why;
        if (!send_lines(self, &lines, &why) ||
            (child->head.kind == REPLY_MISSING && !make_up_for(self, &lines, child->text, &why))) {
            shell_fail(self, &why);
            advance(self, &lines, 1);
        }
    }
}
