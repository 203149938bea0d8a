#include "stress/driver/audition.h"

#include "stress/calls/call.h"
#include "stress/calls/digest.h"
#include "stress/driver/board.h"
#include "stress/driver/supervisor.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>

/* A second time shows a call that spoils its own handle. */
enum { REPEATS = 2, MOST_CRASHES = 12, CRASHES_PER_HANG = 6 };
static const struct timeval patience = {.tv_usec = 250000};
static const double seconds_in_all = 30;
static const double slowest_chosen = 0.02;

typedef enum reception { UNUSABLE, REFUSED, ACCEPTED } reception;

typedef struct attempt {
    reception received;
    uint64_t digest;
} attempt;

/* Shared with the worker. */
typedef struct stage {
    size_t current;
    bool failed;
    problem fault;
    attempt attempts[]; /* one for each line */
} stage;

typedef struct tryout {
    const script *candidates;
    size_t first; /* earlier lines have had their turn */
    size_t cost;  /* in crashes */
    stage *shared;
} tryout;

/* What one worker is to try. */
typedef struct sitting {
    const stress_plan *plan;
    tryout *due;
    tryout *end;
} sitting;

static attempt try_call(const call *bound, int repeats)
{
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value = patience}, NULL);
    lw_status status = LW_OK;
    double seconds = 0;
    for (int i = 0; i < repeats; i++) {
        double began = clock_seconds();
        status = call_make(bound);
        seconds = clock_seconds() - began;
    }
    setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
    if (seconds > slowest_chosen || (status != LW_OK && status != LW_SIGNAL))
        return (attempt){.received = UNUSABLE};

    uint64_t digest = digest_value(0, bound->result);
    for (size_t i = 0; i < bound->argc; i++)
        digest = call_changed(bound, i) ? digest_value(digest, bound->argv[i]) : digest;
    return (attempt){status == LW_OK ? ACCEPTED : REFUSED, digest};
}

/* The first set-up line that makes a handle of its, or NO_LINE. */
static size_t maker_of(const script_line *line)
{
    size_t maker = NO_LINE;
    for (size_t i = 0; i < line->call.count; i++)
        maker = line->sources[i] < maker ? line->sources[i] : maker;
    return maker;
}

/* Once one procedure's results have served as handles, another's would be of the wrong type. */
static bool has_its_handle(const tryout *job, size_t index)
{
    const script_line *lines = job->candidates->lines;
    const attempt *attempts = job->shared->attempts;
    size_t maker = maker_of(&lines[index]);
    if (maker == NO_LINE)
        return true;
    for (size_t i = 0; i < index && !lines[index].setup; i++) {
        size_t proven =
            lines[i].setup || attempts[i].received != ACCEPTED ? NO_LINE : maker_of(&lines[i]);
        if (proven != NO_LINE &&
            strcmp(lines[proven].call.items[0], lines[maker].call.items[0]) != 0)
            return false;
    }
    return attempts[maker].received == ACCEPTED;
}

static void try_lines(const tryout *job, const scope *where, call *bound)
{
    stage *shared = job->shared;
    for (size_t i = 0; i < job->candidates->count; i++) {
        const script_line *line = &job->candidates->lines[i];
        bool is_due = i >= job->first || (line->setup && shared->attempts[i].received == ACCEPTED);
        if (!is_due)
            continue;
        problem why;
        shared->current = i;
        shared->attempts[i].received = UNUSABLE;
        if (has_its_handle(job, i) && call_bind_line(bound, where, job->candidates, i, &why))
            shared->attempts[i] = try_call(&bound[i], line->setup ? 1 : REPEATS);
    }
    shared->current = job->candidates->count;
}

/* Frees nothing: a finaliser's crash would be blamed on no call. */
static int perform(void *data)
{
    const sitting *work = data;
    stage *shared = work->due->shared;
    scope where;
    shared->failed =
        !sandbox_enter((sandbox_limits){0}, &shared->fault) ||
        !sandbox_open_scope(&where, work->plan->paths, &work->plan->options, &shared->fault);
    signal(SIGALRM, SIG_DFL);
    for (const tryout *job = work->due; job < work->end && !shared->failed; job++) {
        call *bound = calloc(job->candidates->count + 1, sizeof *bound);
        if (bound)
            try_lines(job, &where, bound);
        else
            shared->failed = !problem_no_memory(&shared->fault);
    }
    _Exit(EXIT_SUCCESS);
}

static bool run_worker(sitting *work, ending *end, problem *why)
{
    sandbox_plan worker = {.unconfined = work->plan->confinement == CONFINED_LOOSELY,
                           .seconds = seconds_in_all,
                           .work = perform,
                           .data = work};
    sandbox box;
    for (tryout *job = work->due; job < work->end; job++)
        job->shared->current = NO_LINE;
    if (!sandbox_start(&box, &worker, why))
        return false;
    *end = ending_of(sandbox_wait(&box));
    if (end->kind == ENDED_CRASH && end->number == SIGALRM)
        end->kind = ENDED_HANG;
    const stage *shared = work->due->shared;
    if (shared->failed)
        return problem_set(why, PROBLEM_LOAD, "%.*s", (int)sizeof why->text - 1,
                           shared->fault.text);
    return shared->current != NO_LINE ||
           problem_set(why, PROBLEM_PLUGIN, "a plugin ended or hung the worker while loading");
}

static void note_casualty(tryout *job, ending end, audition *result)
{
    size_t line = job->shared->current;
    bool hung = end.kind == ENDED_HANG;
    if (result->fatal_line == NO_LINE || (result->fatal.kind == ENDED_HANG && !hung)) {
        result->fatal_line = line;
        result->fatal = end;
    }
    job->first = line < job->first ? job->first : line + 1;
    job->cost += hung ? CRASHES_PER_HANG : 1;
}

static bool is_over(const tryout *job)
{
    size_t count = job->candidates->count;
    return (job->shared->current >= count && job->shared->current != NO_LINE) ||
           job->first >= count || job->cost >= MOST_CRASHES;
}

/* Only a worker's first procedure is blamed for its end, since that one may have spoilt a later
 * one, which starts again. */
static bool try_all(const stress_plan *plan, tryout *jobs, audition *results, size_t count,
                    problem *why)
{
    for (size_t due = 0; due < count;) {
        if (is_over(&jobs[due])) {
            due++;
            continue;
        }
        ending end;
        if (!run_worker(&(sitting){plan, jobs + due, jobs + count}, &end, why))
            return false;
        if (!is_over(&jobs[due]))
            note_casualty(&jobs[due], end, &results[due]);
    }
    return true;
}

/* Adds lines that were so received until there are `most`. */
static void choose(const tryout *job, audition *result, reception wanted, bool novel, size_t most)
{
    const attempt *attempts = job->shared->attempts;
    for (size_t i = 0; i < job->candidates->count && result->count < most; i++) {
        bool fits = !job->candidates->lines[i].setup && attempts[i].received == wanted;
        for (size_t k = 0; k < result->count; k++)
            fits &= result->chosen[k] != i &&
                    !(novel && attempts[result->chosen[k]].digest == attempts[i].digest);
        if (fits)
            result->chosen[result->count++] = i;
    }
}

static size_t stage_size(const script *candidates)
{
    return sizeof(stage) + candidates->count * sizeof(attempt);
}

bool audition_hold(const stress_plan *plan, const script *candidates, audition *results,
                   size_t count, problem *why)
{
    tryout jobs[MOST_AUDITIONS];
    size_t ready = 0;
    for (; ready < count; ready++) {
        results[ready] = (audition){.fatal_line = NO_LINE};
        stage *shared = mmap(NULL, stage_size(&candidates[ready]), PROT_READ | PROT_WRITE,
                             MAP_SHARED | MAP_ANONYMOUS, -1, 0);
        if (shared == MAP_FAILED)
            break;
        shared->current = NO_LINE;
        jobs[ready] = (tryout){.candidates = &candidates[ready], .shared = shared};
    }
    bool ok = ready == count ? try_all(plan, jobs, results, count, why) : problem_no_memory(why);
    for (size_t i = 0; i < ready; i++) {
        /* Different outcomes come first: many a procedure refuses by returning the same thing. */
        choose(&jobs[i], &results[i], ACCEPTED, true, MOST_CHOSEN);
        choose(&jobs[i], &results[i], ACCEPTED, false, 2);
        choose(&jobs[i], &results[i], REFUSED, false, 1);
        munmap(jobs[i].shared, stage_size(&candidates[i]));
    }
    return ok;
}
