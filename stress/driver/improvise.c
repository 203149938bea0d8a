#include "stress/driver/improvise.h"

#include "stress/calls/scope.h"
#include "stress/catalogue/handles.h"
#include "stress/catalogue/sanitizer.h"
#include "stress/driver/audition.h"
#include "stress/generator/c_arguments.h"
#include "stress/generator/generator.h"
#include "stress/text/names.h"
#include "stress/text/text.h"

#include <stdlib.h>
#include <string.h>

/* A run that got as far as starting the VMs took longer, and so uses up more of these. */
enum { MOST_RESTARTS = 24, RESTARTS_PER_LONG_RUN = 8 };

/* Takes the text, which is NULL if memory was short. */
static bool omit(improvisation *made, char *call, ending ended, problem *why)
{
    omission *all =
        call ? reallocarray(made->omissions, made->omission_count + 1, sizeof *all) : NULL;
    if (!all) {
        free(call);
        return problem_no_memory(why);
    }
    made->omissions = all;
    all[made->omission_count++] = (omission){call, ended};
    return true;
}

static void write_with_sources(FILE *out, const script *calls, size_t index)
{
    const script_line *line = &calls->lines[index];
    for (size_t i = 0; i < line->call.count; i++) {
        if (line->sources[i] != NO_LINE) {
            write_with_sources(out, calls, line->sources[i]);
            fputc('\n', out);
        }
    }
    fputs(line->text, out);
}

static char *whole_call(const script *calls, size_t index)
{
    char *text;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    if (!out)
        return NULL;
    write_with_sources(out, calls, index);
    return text_finish(out, &text);
}

static bool adopt(script *calls, const script *candidates, size_t index, problem *why)
{
    const script_line *line = &candidates->lines[index];
    if (line->name && script_find(calls, line->name) != NO_LINE)
        return true;
    for (size_t i = 0; i < line->call.count; i++)
        if (line->sources[i] != NO_LINE && !adopt(calls, candidates, line->sources[i], why))
            return false;
    return script_add(calls, line->text, NULL, why);
}

/* Repeating such a call would corrupt memory at random, which could pass for a race. */
static bool releases_handle(const listed_plugin *plugin, size_t index)
{
    if (plugin->procs[index].info.prototype)
        return c_function_releases(&plugin->procs[index].info);
    return name_suggests(without_namespace(plugin->procs[index].info.name),
                         "free close destroy release dispose") &&
           guess_handle(plugin, index).likely;
}

/* Procedures that are tried in one worker. */
typedef struct troupe {
    const lw_proc_info *procedures[MOST_AUDITIONS];
    script candidates[MOST_AUDITIONS];
    audition results[MOST_AUDITIONS];
    size_t count;
} troupe;

static bool enlist(troupe *waiting, const listed_plugin *plugin, size_t index, uint64_t seed,
                   problem *why)
{
    const lw_proc_info *info = &plugin->procs[index].info;
    script *candidates = &waiting->candidates[waiting->count];
    waiting->procedures[waiting->count++] = info;
    return !info->signature || releases_handle(plugin, index) ||
           generate_calls(candidates, plugin, index, seed, GENERATED_CALLS, why);
}

static bool cast_procedure(stress_plan *plan, const troupe *tried, size_t index,
                           improvisation *made, problem *why)
{
    const lw_proc_info *info = tried->procedures[index];
    const script *candidates = &tried->candidates[index];
    const audition *result = &tried->results[index];
    for (size_t i = 0; i < result->count; i++)
        if (!adopt(&plan->script, candidates, result->chosen[i], why))
            return false;

    /* If other calls work, it is no fault to be slow for a huge number, nor for a C function to
     * crash on arguments that it never promised to take. */
    bool is_excused = result->count && (result->fatal.kind == ENDED_HANG || info->prototype);
    if (result->fatal_line != NO_LINE && !is_excused)
        return omit(made, whole_call(candidates, result->fatal_line), result->fatal, why);
    return result->count > 0 || omit(made, strdup(info->name), (ending){.kind = ENDED_WELL}, why);
}

/* Casts the wanted procedures from `*next` on, until there are `most` of them. */
static bool cast_some(stress_plan *plan, const listed_plugin *plugin, size_t *next, size_t most,
                      improvisation *made, problem *why)
{
    troupe waiting = {0};
    bool ok = true;
    for (; ok && *next < plugin->info.proc_count && waiting.count < most; ++*next)
        if (words_select(made->only, plugin->procs[*next].info.name))
            ok = enlist(&waiting, plugin, *next, made->seed, why);
    ok = ok && audition_hold(plan, waiting.candidates, waiting.results, waiting.count, why);
    for (size_t i = 0; i < waiting.count; i++) {
        ok = ok && cast_procedure(plan, &waiting, i, made, why);
        script_free(&waiting.candidates[i]);
    }
    return ok;
}

/* Each worker loads all of a plugin, so a large one's procedures share workers. */
static size_t troupe_size(const listed_plugin *plugin)
{
    size_t size = 1 + plugin->info.proc_count / 256;
    return size < MOST_AUDITIONS ? size : MOST_AUDITIONS;
}

static bool cast(stress_plan *plan, const catalogue *listed, improvisation *made,
                 stress_report *report, problem *why)
{
    for (size_t i = 0; i < listed->count; i++) {
        const listed_plugin *plugin = &listed->plugins[i];
        for (size_t k = 0; k < plugin->info.proc_count && !report->interrupted;) {
            if (!cast_some(plan, plugin, &k, troupe_size(plugin), made, why))
                return false;
            report->interrupted = !plan->watch(&(stress_progress){.phase = PHASE_LOADING});
        }
    }
    if (plan->script.count + made->omission_count == 0 && !report->interrupted)
        return problem_set(why, PROBLEM_PROCEDURE, "%s",
                           made->only.count ? "--only matches no procedure"
                                            : "there is no procedure to call");
    return stress_select_calls(plan, why);
}

/* Takes the procedures that were running out of the plan, and gives whether there were any. */
static bool set_aside(stress_plan *plan, const stress_report *report, improvisation *made,
                      problem *why)
{
    for (size_t i = 0; i < plan->calls.count; i++) {
        if (!report->calls[i].implicated)
            continue;
        const char *name = stress_line(plan, i)->call.items[0];
        if (!omit(made, whole_call(&plan->script, plan->calls.lines[i]), report->ended, why))
            return false;
        size_t kept = 0;
        for (size_t k = 0; k < plan->calls.count; k++)
            if (strcmp(stress_line(plan, k)->call.items[0], name) != 0)
                plan->calls.lines[kept++] = plan->calls.lines[k];
        plan->calls.count = kept;
        return true;
    }
    return false;
}

static bool run_without_casualties(stress_plan *plan, improvisation *made, stress_report *report,
                                   problem *why)
{
    for (size_t restarts = 0; plan->calls.count > 0 && !report->interrupted;) {
        if (!stress_run(plan, report, why))
            return false;
        restarts += report->made ? RESTARTS_PER_LONG_RUN : 1;
        if (report->cause != BLAME_SERIAL || report->verdict == STRESS_FAILED ||
            report->interrupted || restarts > MOST_RESTARTS || !set_aside(plan, report, made, why))
            return true;
        free(report->calls);
        *report = (stress_report){0};
    }
    plan->calls.count = 0;
    report->verdict = STRESS_INCONCLUSIVE;
    report->ended.phase = PHASE_DONE;
    return true;
}

bool stress_improvise(stress_plan *plan, const catalogue *listed, improvisation *made,
                      stress_report *report, problem *why)
{
    if (!sanitizer_none_missing(plan->paths, why))
        return false;
    *report = (stress_report){0};
    if (!cast(plan, listed, made, report, why) || !run_without_casualties(plan, made, report, why))
        return false;
    for (size_t i = 0; i < made->omission_count; i++)
        if (report->verdict == STRESS_PASSED && ended_by_plugin(made->omissions[i].ended))
            report->verdict = STRESS_INCONCLUSIVE;
    return true;
}

void improvisation_free(improvisation *made)
{
    for (size_t i = 0; i < made->omission_count; i++)
        free(made->omissions[i].call);
    free(made->omissions);
}
