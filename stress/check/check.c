/* Sets up an inquiry, and shares its work among the jobs. */
#include "stress/catalogue/sanitizer.h"
#include "stress/check/inquiry.h"

#include <libelf.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#define INTERRUPTED "the run was ended before it was tested"

typedef struct office {
    inquiry all;
    check_report *report;
    desk *desks;
    size_t desk_count;
    void (*task)(desk *at);
    bool for_selected;    /* the task is for those subjects, or else for the others */
    pthread_mutex_t lock; /* for the rest, and the plan's `watch` */
    size_t next, done, total;
    bool stopped;
} office;

/* Whatever takes an object first may be called as its method, with or without a class. */
static bool may_be_method(const listed_plugin *plugin, const lw_signature *signature)
{
    return plugin->class_count ||
           (signature && signature->count && signature->parameters->type.kind == LW_KIND_OBJECT);
}

static bool list_subjects(office *work, problem *why)
{
    inquiry *all = &work->all;
    pool **memory = &work->report->memory;
    const check_plan *plan = all->plan;
    size_t wanted = 0;
    for (const listed_plugin *plugin = all->listed.plugins;
         plugin < all->listed.plugins + all->listed.count; plugin++) {
        for (size_t i = 0; i < plugin->info.proc_count; i++) {
            const lw_proc_info *info = &plugin->procs[i].info;
            subject next = {plugin, i, pool_format(memory, "%s", info->name),
                            .obstacle = INTERRUPTED};
            next.selected = words_select(plan->only, info->name) &&
                            wanted++ % (plan->shards ? plan->shards : 1) == plan->shard;
            next.result = (check_procedure){
                next.name,
                info->declared,
                info->policy,
                pool_format(memory, "%s", info->policy_name),
                info->overridden,
                .claims = info->policy != LW_LEGACY || info->declared >= LW_DECLARED_REENTRANT};
            all->runner.has_methods |= may_be_method(plugin, info->signature);
            POOL_APPEND(memory, all->subjects, all->subject_count, next);
            work->total += next.selected ? 2 : 0;
        }
    }
    index_policies(all, memory);
    return wanted || !plan->only.count ||
           problem_set(why, PROBLEM_USAGE,
                       "no procedure matches --only; 'laneway inspect' lists them");
}

static bool vet_given_calls(const inquiry *all, problem *why)
{
    for (size_t i = 0; i < all->plan->calls.count; i++) {
        const char *name = all->plan->calls.lines[i].call.items[0];
        const char *origin = all->plan->calls.lines[i].origin;
        if (!subject_named(all, name))
            return problem_set(
                why, PROBLEM_PROCEDURE,
                "%s%sthere is no procedure %s; 'laneway inspect' lists a plugin's procedures",
                origin ? origin : "", origin ? ": " : "", name);
    }
    return true;
}

static needs needs_of(const char *path, pool **memory)
{
    symbols *file = symbols_open(path, memory);
    needs found = symbols_needs(file);
    symbols_close(file);
    return found;
}

/* Only now is it known which file a soname stands for. */
static bool list_plugins(inquiry *all, pool **memory, problem *why)
{
    const check_plan *plan = all->plan;
    catalogue_plan listing = {
        .paths = plan->paths, .options = plan->options, .unconfined = plan->without_sandbox};
    if (!catalogue_read(&all->listed, &listing, why))
        return false;
    all->needs = pool_array(memory, all->listed.count, sizeof *all->needs);
    for (size_t i = 0; i < all->listed.count; i++)
        all->needs[i] = needs_of(all->listed.plugins[i].info.path, memory);
    return true;
}

/* A sanitizer's runtime must be in the process from its start, and leaves the recorder no room. */
static void choose_engine(inquiry *all, check_report *report)
{
    words paths = all->plan->paths;
    all->runner = (rig_plan){.paths = paths,
                             .declarations = all->plan->options.declarations,
                             .unconfined = all->plan->without_sandbox};
    if (all->plan->without_recorder) {
        all->engine = ENGINE_THREADS;
        report->engine_note = "the recorder was turned off";
    }
    elf_version(EV_CURRENT);
    for (size_t i = 0; i < paths.count; i++) {
        words imports = needs_of(paths.items[i], &report->memory).functions;
        if (is_instrumented(imports, "__tsan_")) {
            all->engine = ENGINE_TSAN;
            report->engine_note = "a plugin was built with -fsanitize=thread";
        } else if (is_instrumented(imports, "__asan_") && all->engine != ENGINE_TSAN) {
            all->engine = ENGINE_THREADS;
            report->engine_note = "a plugin was built with -fsanitize=address";
        }
    }
    sanitizer needed = sanitizer_missing(paths);
    if (needed.plugin)
        all->runner.preload = pool_format(&report->memory, "%s", needed.runtime);
    all->runner.plain = all->engine != ENGINE_RECORDER;
}

static bool open_desks(office *work, size_t count, problem *why)
{
    while (work->desk_count < count) {
        desk *next = &work->desks[work->desk_count++];
        next->all = &work->all;
        if (!rig_open(&next->runner, &work->all.runner, why))
            return false;
    }
    return true;
}

static bool greet_runners(office *work, problem *why)
{
    for (desk *each = work->desks; each < work->desks + work->desk_count; each++) {
        each->runner.policy = work->all.runner_policy;
        if (!rig_greet(&each->runner, why))
            return false;
        if (work->all.engine == ENGINE_RECORDER && !each->runner.records) {
            work->all.engine = ENGINE_THREADS;
            work->report->engine_note =
                pool_format(&work->report->memory, "%s", each->runner.shared->why.text);
        }
    }
    return true;
}

/* The first runner starts while the plugins are being listed. */
static bool open_office(office *work, unsigned jobs, problem *why)
{
    inquiry *all = &work->all;
    choose_engine(all, work->report);
    work->desks = pool_array(&work->report->memory, jobs ? jobs : 1, sizeof *work->desks);
    return open_desks(work, 1, why) && list_plugins(all, &work->report->memory, why) &&
           list_subjects(work, why) && vet_given_calls(all, why) &&
           open_desks(work, jobs < all->subject_count ? jobs : all->subject_count, why) &&
           greet_runners(work, why);
}

static void close_office(office *work)
{
    for (size_t i = 0; i < work->desk_count; i++) {
        desk *each = &work->desks[i];
        rig_close(&each->runner);
        for (size_t j = 0; j < MOST_MODULES; j++)
            if (each->modules[j])
                symbols_close(each->modules[j]);
        pool_free(&each->passing);
        pool_adopt(&work->report->memory, &each->lasting);
    }
    for (size_t i = 0; i < work->all.subject_count; i++)
        script_free(&work->all.subjects[i].calls);
    catalogue_free(&work->all.listed);
}

static void examine(desk *at)
{
    at->about->examined = true;
    if (!at->about->lead_count)
        return;
    if (at->all->engine == ENGINE_RECORDER) {
        examine_results(at);
        examine_races(at);
    } else {
        examine_on_threads(at);
    }
    if (at->about->result.calls > at->about->result.refusals)
        examine_session(at);
    examine_reentry(at);
}

/* Reports the desk's last subject as done, and hands it the next. */
static bool next_subject(office *work, desk *at)
{
    inquiry *all = &work->all;
    pthread_mutex_lock(&work->lock);
    work->stopped |= at->failed || at->runner.broken;
    if (at->about && all->plan->watch &&
        !all->plan->watch(++work->done, work->total, at->about->name))
        work->stopped = work->report->interrupted = true;
    while (work->next < all->subject_count &&
           all->subjects[work->next].selected != work->for_selected)
        work->next++;
    at->about =
        work->stopped || work->next == all->subject_count ? NULL : &all->subjects[work->next++];
    pthread_mutex_unlock(&work->lock);
    return at->about;
}

typedef struct job {
    office *work;
    desk *at;
    pthread_t thread;
} job;

static void *do_job(void *data)
{
    const job *self = data;
    while (next_subject(self->work, self->at)) {
        self->work->task(self->at);
        pool_free(&self->at->passing);
    }
    return NULL;
}

/* A job whose thread cannot be started leaves its share to the others. */
static bool share_out(office *work, void (*task)(desk *), bool for_selected, problem *why)
{
    work->task = task;
    work->for_selected = for_selected;
    work->next = 0;
    job *jobs = pool_array(&work->report->memory, work->desk_count, sizeof *jobs);
    size_t started = 1;
    for (; started < work->desk_count; started++) {
        jobs[started] = (job){.work = work, .at = &work->desks[started]};
        if (pthread_create(&jobs[started].thread, NULL, do_job, &jobs[started]) != 0)
            break;
    }
    do_job(&(job){.work = work, .at = work->desks});
    while (--started > 0)
        pthread_join(jobs[started].thread, NULL);
    for (const desk *each = work->desks; each < work->desks + work->desk_count; each++) {
        if (each->failed || each->runner.broken) {
            *why = each->runner.why;
            return false;
        }
    }
    return true;
}

static desk *seasoned_desk(const office *work)
{
    desk *each = work->desks + work->desk_count - 1;
    while (each > work->desks && !each->runner.shared->step_count)
        each--;
    return each;
}

static bool any_subject(const inquiry *all, bool (*test)(const subject *))
{
    for (size_t i = 0; i < all->subject_count; i++)
        if (test(&all->subjects[i]))
            return true;
    return false;
}

static bool shares_state(const subject *which)
{
    return which->touch_count > 0;
}

static bool survey_others(office *work, problem *why)
{
    for (size_t i = 0; i < work->all.subject_count; i++)
        work->total += !work->all.subjects[i].selected;
    bool done = share_out(work, survey, false, why);
    if (done)
        index_touches(&work->all, &work->report->memory);
    return done;
}

/* Procedures that were not selected matter as partners, as siblings in a session, for the mistakes
 * in their given calls, and to the advice on a plugin that is unsafe. Otherwise they are not run.
 */
static bool investigate(office *work, problem *why)
{
    const inquiry *all = &work->all;
    if (!share_out(work, survey, true, why))
        return false;
    if (any_subject(all, shares_state) || all->has_sessions || all->plan->calls.count)
        return survey_others(work, why) && share_out(work, examine, true, why);
    return share_out(work, examine, true, why) &&
           (!any_subject(all, is_refuted) || survey_others(work, why));
}

bool check_run(const check_plan *plan, check_report *report, problem *why)
{
    *report = (check_report){0};
    office work = {.all.plan = plan, .report = report, .lock = PTHREAD_MUTEX_INITIALIZER};
    bool done = open_office(&work, plan->jobs, why) && investigate(&work, why);
    for (size_t i = 0; i < work.all.subject_count; i++)
        if (work.all.subjects[i].selected && !work.all.subjects[i].examined)
            work.all.subjects[i].obstacle = INTERRUPTED;
    if (done) {
        fill_report(&work.all, report);
        find_remedies(seasoned_desk(&work), report);
    }
    close_office(&work);
    return done;
}

void check_release(check_report *report)
{
    pool_free(&report->memory);
    *report = (check_report){0};
}

static bool show_replay(office *work, const replay *wanted, problem *why)
{
    desk *at = work->desks;
    inquiry *all = &work->all;
    at->about = subject_named(all, score_line(wanted->calls, wanted->victim)->call.items[0]);
    take run = perform(at, wanted->calls);
    if (at->runner.broken || run.snags & SNAG_PROBLEM || !at->about) {
        *why = at->runner.why;
        return false;
    }
    for (subject *each = all->subjects; each < all->subjects + all->subject_count; each++)
        each->selected = each == at->about;
    at->about->result.calls = at->about->result.schedules = 1;
    at->about->obstacle =
        replay_judge(at, wanted, &run) ? NULL : "the witness did not come out as before";
    fill_report(all, work->report);
    work->report->status = is_refuted(at->about) ? 1 : 3;
    return true;
}

bool check_replay(const check_plan *plan, const char *text, check_report *report, problem *why)
{
    *report = (check_report){0};
    office work = {.all.plan = plan, .report = report};
    replay wanted;
    bool done = replay_read(&wanted, text, &report->memory, why) && open_office(&work, 1, why) &&
                show_replay(&work, &wanted, why);
    script_free(&wanted.lines);
    close_office(&work);
    return done;
}

bool check_replay_in_process(const check_plan *plan, const char *text, problem *why)
{
    check_report report = {0};
    office work = {.all.plan = plan, .report = &report};
    replay wanted;
    choose_engine(&work.all, &report);
    if (replay_read(&wanted, text, &report.memory, why) &&
        list_plugins(&work.all, &report.memory, why) && list_subjects(&work, why))
        rig_become(&work.all.runner, work.all.runner_policy, wanted.calls, wanted.victim,
                   wanted.digest, why);
    close_office(&work);
    script_free(&wanted.lines);
    check_release(&report);
    return false;
}
