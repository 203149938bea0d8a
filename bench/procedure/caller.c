#include "bench/procedure/caller.h"

#include <stdlib.h>

static bool set_up(caller *self, const bench_question *question, const bool *needed)
{
    for (size_t i = 0; i < question->calls.count; i++) {
        if (!needed[i] && i != question->line)
            continue;
        if (!call_bind_line(self->calls, &self->where, &question->calls, i, &self->why))
            return false;
        lw_status status = needed[i] ? call_make(&self->calls[i]) : LW_OK;
        if (status != LW_OK)
            return caller_fail(self, status) ||
                   problem_within(&self->why, "the set-up line <%.200s>",
                                  question->calls.lines[i].text);
    }
    self->measured = &self->calls[question->line];
    return true;
}

bool caller_open(caller *self, const bench_question *question, const lw_load_options *options)
{
    size_t count = question->calls.count;
    *self = (caller){.calls = calloc(count, sizeof(call)), .failed = true};
    bool *needed = calloc(count, sizeof *needed);
    char *path = question->path;
    if (self->calls && needed) {
        self->count = count;
        script_mark_needs(&question->calls, &question->line, 1, needed);
        self->failed = !scope_open(&self->where, (words){&path, 1}, options, &self->why) ||
                       !set_up(self, question, needed);
    } else {
        problem_no_memory(&self->why);
    }
    free(needed);
    return !self->failed;
}

void caller_close(caller *self)
{
    for (size_t i = self->count; i-- > 0;)
        call_release(&self->calls[i]);
    free(self->calls);
    scope_close(&self->where);
}

bool caller_fail(caller *self, lw_status status)
{
    self->failed = true;
    return problem_from_vm(&self->why, PROBLEM_PROCEDURE, self->where.vm, status);
}

uint64_t caller_digest(const caller *self)
{
    return call_digest(0, self->measured, true);
}
