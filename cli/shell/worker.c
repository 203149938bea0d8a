#include "cli/shell/worker.h"

#include "cli/memory.h"
#include "cli/print/output.h"
#include "cli/reports/outcome.h"
#include "cli/reports/statistics.h"
#include "cli/shell/results.h"
#include "cli/shell/strays.h"
#include "stress/text/text.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct worker {
    FILE *orders;
    FILE *replies;
    progress_mark *mark;
    const char *policy;
    scope where;
    results kept;
} worker;

/* Set in a child that a plugin has forked, which must not go on with the script if it returns. */
static bool is_stray;

static void become_stray(void)
{
    is_stray = true;
}

static void send_reply(const worker *self, reply head, const void *bytes)
{
    if (fflush(output()) != 0 || ferror(output())) {
        if (fcntl(fileno(output()), F_GETFD) < 0)
            _Exit(EXIT_TROUBLE); /* a plugin has closed it, and the shell's own is sound */
        head.kind = REPLY_MUTE;
    }
    fwrite(&head, sizeof head, 1, self->replies);
    fwrite(bytes, 1, head.size, self->replies);
    if (fflush(self->replies) != 0)
        _Exit(EXIT_TROUBLE);
}

static void send_text(const worker *self, reply_kind kind, const char *text)
{
    send_reply(self, (reply){.kind = kind, .size = strlen(text)}, text);
}

static void send_done(const worker *self)
{
    send_text(self, REPLY_DONE, "");
}

static void send_failure(const worker *self, lw_status status)
{
    problem why = {0};
    problem_from_vm(&why, PROBLEM_LOAD, self->where.vm, status);
    if (status == LW_FILE_CHANGED)
        problem_append(&why, " (:reset does that for this VM)");
    send_reply(self, (reply){.kind = REPLY_FAILED, .size = sizeof why}, &why);
}

static exit_status make_call(worker *self, const script_line *line, call *bound)
{
    problem why;
    if (!call_bind_sources(bound, &self->where, line->call, line->sources, self->kept.calls, &why))
        return fail_with(&why);
    lw_status status = call_make(bound);
    if (is_stray)
        _Exit(EXIT_WELL);
    exit_status outcome = report_outcome(bound, self->where.vm, status);
    if (status == LW_OK && line->name)
        results_keep(&self->kept, line->name, bound);
    return outcome;
}

static bool is_missing(const worker *self, const char *name)
{
    return !lw_find(self->where.vm, name) && lw_vm_status(self->where.vm) == LW_NOT_FOUND;
}

/* Gives false if it has replied instead. */
static bool answer(worker *self, const char *text)
{
    script_line line;
    call bound = {0};
    problem why;
    exit_status status = EXIT_WELL;
    bool parsed = script_parse(&line, text, results_known(&self->kept), &why);
    bool missing = parsed && is_missing(self, line.call.items[0]);
    if (missing)
        send_text(self, REPLY_MISSING, line.call.items[0]);
    else
        status = parsed ? make_call(self, &line, &bound) : fail_with(&why);
    self->mark->status = worse_status(self->mark->status, status);

    fflush(output()); /* before any more plugin code can print, crash or hang */
    call_release(&bound);
    script_line_free(&line);
    return !missing;
}

static void make_calls(worker *self, const order *given, const char *text)
{
    size_t done = 0;
    for (const char *line = text; line < text + given->size; line += strlen(line) + 1) {
        output_answer_line(given->line ? given->line + done : 0);
        if (*line && !answer(self, line))
            return;
        if (ferror(output()))
            break;
        self->mark->lines_done = ++done;
    }
    send_done(self);
}

static void send_loaded(const worker *self, size_t index)
{
    char *text;
    reply head = {.kind = REPLY_DONE, .index = index};
    FILE *out = allocated(open_memstream(&text, &head.size));
    fprintf(out, "%s%c", lw_plugin_describe(self->where.plugins[index])->path, '\0');
    strays_write(self->where.vm, self->policy, out);
    text = allocated(text_finish(out, &text));
    send_reply(self, head, text);
    free(text);
}

static void load(worker *self, const order *given, const char *path)
{
    scope *where = &self->where;
    size_t skipped = strlen(path) + 1;
    lw_load_options options = {.size = sizeof options,
                               .policy = self->policy,
                               .declarations = skipped < given->size ? path + skipped : NULL};
    lw_plugin *plugin;
    lw_status status = lw_load(where->vm, path, &options, &plugin);
    if (status != LW_OK) {
        send_failure(self, status);
        return;
    }
    size_t index = 0;
    while (index < where->count && where->plugins[index] != plugin)
        index++;
    if (index == where->count) {
        where->plugins = allocated(reallocarray(where->plugins, ++where->count, sizeof plugin));
        where->plugins[index] = plugin;
    }
    send_loaded(self, index);
}

static void unload(worker *self, size_t index)
{
    lw_plugin **plugin = &self->where.plugins[index];
    lw_status status = lw_unmap(*plugin);
    if (status != LW_OK) {
        send_failure(self, status);
        return;
    }
    memmove(plugin, plugin + 1, (--self->where.count - index) * sizeof *plugin);
    send_done(self);
}

static void give_names(const worker *self)
{
    char *text;
    size_t size;
    FILE *out = allocated(open_memstream(&text, &size));
    results_write_names(&self->kept, out);
    send_text(self, REPLY_DONE, allocated(text_finish(out, &text)));
    free(text);
}

static void show_statistics(void)
{
    statistics taken = {0};
    statistics_take(&taken);
    if (output_is_json())
        print_json(json_pack("{so}", "statistics", json_statistics(&taken)));
    else
        print_statistics(&taken);
}

static void carry_out(worker *self, const order *given, const char *text)
{
    switch (given->kind) {
    case ORDER_CALLS:
        make_calls(self, given, text);
        return;
    case ORDER_LOAD:
        load(self, given, text);
        return;
    case ORDER_UNLOAD:
        unload(self, given->index);
        return;
    case ORDER_GIVE_NAMES:
        give_names(self);
        return;
    case ORDER_PRINT_NAMES:
        results_print(&self->kept);
        break;
    case ORDER_PRINT_STATISTICS:
        show_statistics();
        break;
    case ORDER_RESET_STATISTICS:
        lw_stats_reset();
        break;
    case ORDER_CLOSE:
        break;
    }
    send_done(self);
}

static bool serve_one(worker *self)
{
    order given;
    if (fread(&given, sizeof given, 1, self->orders) != 1)
        return false;
    self->mark->begun = true;
    char *text = allocated(malloc(given.size + 1));
    bool goes_on =
        given.kind != ORDER_CLOSE && fread(text, 1, given.size, self->orders) == given.size;
    output_answer_line(given.line);
    if (goes_on)
        carry_out(self, &given, text);
    free(text);
    return goes_on;
}

_Noreturn void worker_serve(int socket, progress_mark *mark, const char *policy)
{
    worker self = {.orders = allocated(fdopen(socket, "r")),
                   .replies = allocated(fdopen(socket, "w")),
                   .mark = mark,
                   .policy = policy};
    problem why;
    if (!scope_open(&self.where, (words){0}, NULL, &why))
        _Exit(EXIT_TROUBLE);
    /* Half a line from a plugin must keep its place too, and outlive a crash. */
    setvbuf(stdout, NULL, _IONBF, 0);
    setvbuf(stderr, NULL, _IONBF, 0);
    pthread_atfork(NULL, NULL, become_stray);
    lw_stats_enable(true);
    while (serve_one(&self))
        continue;
    scope_close(&self.where);
    results_free(&self.kept);
    exit(EXIT_WELL); /* the plugins' destructors run, and their files are flushed */
}
