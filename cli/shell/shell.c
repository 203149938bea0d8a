/* Where the shell's lines come from: its operands, a script or a terminal. */
#include "cli/shell/shell.h"

#include "cli/hosting.h"
#include "cli/memory.h"
#include "cli/options.h"
#include "cli/print/output.h"
#include "cli/shell/editor.h"
#include "cli/shell/interrupts.h"
#include "stress/text/lines.h"
#include "stress/text/text.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static shell the_shell;

static void kill_vms(void)
{
    for (size_t i = 0; i < the_shell.vm_count; i++)
        if (the_shell.vms[i].child.id > 0)
            kill(the_shell.vms[i].child.id, SIGKILL);
}

static void go_to_line(shell *self, size_t number)
{
    self->line = number;
    output_answer_line(number);
}

static void run_line(shell *self, const char *line)
{
    if (*line == COMMAND_MARK)
        shell_run_command(self, line);
    else
        shell_make_calls(self, line, strlen(line) + 1);
}

/* One operand is a whole line. Several are its words, which the user's own shell has unquoted. */
static void run_operands(shell *self, words operands)
{
    char *line;
    size_t size;
    FILE *out = allocated(open_memstream(&line, &size));
    for (size_t i = 0; i < operands.count; i++) {
        fputs(i ? " " : "", out);
        if (operands.count == 1)
            fputs(operands.items[i], out);
        else
            word_write(out, operands.items[i]);
    }
    line = allocated(text_finish(out, &line));
    run_line(self, line + strspn(line, BLANKS));
    free(line);
}

/* Calls that have been read, and wait to go to the VM together. */
typedef struct backlog {
    FILE *stream;
    char *text;
    size_t size;
    size_t first_line; /* 0 while it is empty */
} backlog;

static void add_to_backlog(backlog *calls, const char *line, size_t number)
{
    if (!calls->first_line) {
        calls->stream = allocated(open_memstream(&calls->text, &calls->size));
        calls->first_line = number;
    }
    fwrite(line, 1, strlen(line) + 1, calls->stream);
}

/* Gives false if one of the lines proved to be the command to quit. */
static bool clear_backlog(shell *self, backlog *calls)
{
    if (!calls->first_line)
        return true;
    calls->text = allocated(text_finish(calls->stream, &calls->text));
    go_to_line(self, calls->first_line);
    shell_make_calls(self, calls->text, calls->size);
    free(calls->text);
    calls->first_line = 0;
    return !self->has_quit;
}

/* Everything is answered before each read, since the writer may be waiting for that. */
static void run_script(shell *self)
{
    line_reader *in = allocated(lines_open(STDIN_FILENO));
    backlog calls = {0};
    for (size_t number = 1; !self->has_quit && !ferror(output()); number++) {
        if (!lines_at_hand(in)) {
            if (!clear_backlog(self, &calls))
                break;
            fflush(output());
        }
        char *line;
        problem why;
        bool is_read = lines_next(in, &line, &why);
        if (is_read && !line)
            break;
        bool is_sound = is_read && script_trim(&line, &why);
        if (is_sound && *line != COMMAND_MARK) {
            add_to_backlog(&calls, line, number);
            continue;
        }
        if (!clear_backlog(self, &calls))
            break;
        go_to_line(self, number);
        if (is_sound)
            shell_run_command(self, line);
        else
            shell_fail(self, &why);
        self->has_quit |= !is_read;
    }
    clear_backlog(self, &calls);
    go_to_line(self, 0);
    lines_close(in);
}

/* A person has seen each failure, so they do not count against the exit status. */
static void run_terminal(shell *self)
{
    problem why;
    editor_open(self);
    for (char *typed; !self->has_quit && (typed = editor_read()); free(typed)) {
        char *line = typed;
        if (script_trim(&line, &why))
            run_line(self, line);
        else
            shell_fail(self, &why);
    }
    self->status = EXIT_WELL;
}

static void close_vms(shell *self)
{
    for (size_t i = self->vm_count; i-- > 0;) {
        problem why;
        signal_take(SIGINT);
        if (!machine_close(&self->vms[i], &why))
            shell_fail(self, &why);
        free(self->vms[i].name);
    }
}

static exit_status run_shell(shell *self, words lists, words operands)
{
    problem why;
    self->on_terminal = operands.count == 0 && isatty(STDIN_FILENO);
    if (!strays_open(&self->unmatched, self->index.options.policy, &why) ||
        !interrupts_open(self->on_terminal, kill_vms, &why) || !shell_switch(self, "1", &why))
        return fail_with(&why);
    output_choose_series();
    places_open(&self->index.search, lists, self->index.options.declarations);
    if (operands.count > 0)
        run_operands(self, operands);
    else if (self->on_terminal)
        run_terminal(self);
    else
        run_script(self);
    close_vms(self);
    strays_close(&self->unmatched);
    finder_close(&self->index);
    return self->status;
}

exit_status command_shell(int argc, char **argv)
{
    finder *index = &the_shell.index;
    words lists = {0};
    declarations declared = {0};
    const syntax rules = {
        .operands = "[NAME [ARG...]]",
        .description =
            "Calls procedures by name, and loads their plugins on demand from -P or the\n"
            "provider path. State lasts between calls. It takes one command as operands,\n"
            "a script on standard input, or lines from a terminal; :help lists the\n"
            "commands. With --json, each answer is an object on a line of its own.\n",
        .options =
            (option_spec[]){
                {"path", "DIR", "a folder of plugins, a plugin, or a list with : or ;",
                 .list = &lists, .letter = 'P'},
                POLICY_OPTION(&index->options.policy),
                DECLARE_OPTIONS(&declared),
                {"no-sandbox", NULL, "search through plugins with all of your rights",
                 .flag = &index->unconfined},
                {0},
            },
    };
    words operands;
    exit_status status;
    problem why;
    if (options_parse(&rules, argc, argv, &operands, &status))
        status = gather_declarations(&declared, &index->options, &why)
                     ? run_shell(&the_shell, lists, operands)
                     : fail_with(&why);
    release_declarations(&declared, &index->options);
    free(lists.items);
    return status;
}
