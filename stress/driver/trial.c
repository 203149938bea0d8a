/* The trial's main thread hands tasks to the workers, to one at a time except in run_at_once. */
#include "stress/calls/digest.h"
#include "stress/driver/worker.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SURVEY_REPEATS = 64, LONGEST_TURN_LOG2 = 14 };
static const double longest_survey_stage = 0.1;
static const double longest_turn = 0.001;

static void await(sem_t *semaphore)
{
    while (sem_wait(semaphore) != 0)
        continue;
}

static void *serve(void *argument)
{
    worker *self = this_worker = argument;
    for (await(&self->task_given); self->assigned; await(&self->task_given)) {
        self->assigned(self);
        INCREMENT(self->record->beats);
        sem_post(&self->run->task_done);
    }
    return NULL;
}

static void assign(worker *to, task *job)
{
    to->assigned = job;
    sem_post(&to->task_given);
}

static void give_turn(worker *to, task *job)
{
    assign(to, job);
    await(&to->run->task_done);
}

static bool is_stopped(const trial *run)
{
    return PEEK(run->shared->stop);
}

static bool turn_is_over(const trial *run)
{
    return is_stopped(run) || clock_seconds() >= run->turn_end;
}

static void open_station(worker *self)
{
    self->place = station_open(self->run);
}

static void open_first_station(worker *self)
{
    trial *run = self->run;
    problem why;
    /* Only while no VM has had the code can a failed load close it again. */
    if (run->plan->disturb[DISTURB_FAIL_LOADS] && !check_rollback(run, NULL, &why)) {
        board_fail(run->shared, &why);
        return;
    }
    open_station(self);
    if (self->place && !run->repeat)
        run->plan->loaded(self->place->where.vm, run->plan->options.policy);
    if (self->place && run->plan->disturb[DISTURB_MOVE])
        run->spare = station_open(run);
}

static void start_worker(trial *run)
{
    size_t index = run->started;
    worker *next = &run->workers[index];
    *next = (worker){.run = run, .record = &run->shared->workers[index], .index = index};
    sem_init(&next->task_given, 0, 0);
    int error = pthread_create(&next->thread, NULL, serve, next);
    if (error) {
        problem why;
        problem_set(&why, PROBLEM_SYSTEM, "cannot start thread %zu of %zu: %s", index + 1,
                    run->plan->vms, strerror(error));
        board_fail(run->shared, &why);
        return;
    }
    run->started++;
    give_turn(next, index == 0 ? open_first_station : open_station);
}

/* The survey can be short, since the control trial catches whatever variation it misses. */
static double stage_seconds(const trial *run)
{
    return fmin(longest_survey_stage, run->plan->seconds / 10);
}

static void repeat_each_call(worker *self)
{
    trial *run = self->run;
    size_t count = run->plan->calls.count;
    for (size_t index = 0; index < count && !is_stopped(run); index++) {
        run->turn_end = clock_seconds() + stage_seconds(run) / (double)count;
        double quickest = INFINITY;
        size_t made = 0;
        do {
            double began = clock_seconds();
            worker_call(self, index);
            quickest = fmin(quickest, clock_seconds() - began);
        } while (++made < SURVEY_REPEATS && !turn_is_over(run));
        POST(run->shared->slowest, fmax(PEEK(run->shared->slowest), quickest));
    }
}

static void shuffle_calls(worker *self)
{
    size_t count = self->run->plan->calls.count;
    for (size_t made = 0; made < SURVEY_REPEATS * count && !turn_is_over(self->run); made++)
        worker_call(self, random_below(&self->random_state, count));
}

static void make_each_call(worker *self)
{
    for (size_t left = self->run->plan->calls.count; left > 0 && !turn_is_over(self->run); left--)
        worker_call(self, left - 1);
}

/* Gives false if there is no time for even one call. */
static bool begin_stage(trial *run, finding variation)
{
    run->variation = variation;
    run->turn_end = clock_seconds() + stage_seconds(run);
    return PEEK(run->shared->slowest) < stage_seconds(run);
}

static void survey(trial *run)
{
    begin_stage(run, FOUND_VARIES_REPEATED);
    give_turn(&run->workers[0], repeat_each_call);
    if (run->plan->calls.count > 1 && begin_stage(run, FOUND_VARIES_WITH_ORDER))
        give_turn(&run->workers[0], shuffle_calls);
    if (begin_stage(run, FOUND_VARIES_WITH_VM))
        for (size_t i = 1; i < run->started && !turn_is_over(run); i++)
            give_turn(&run->workers[i], make_each_call);
}

static void step_until_over(worker *self)
{
    pthread_barrier_wait(&self->run->start_line);
    while (!trial_is_over(self->run))
        worker_step(self);
}

static void run_at_once(trial *run)
{
    run->variation = FOUND_WRONG;
    run->deadline = PEEK(run->shared->began) + run->plan->seconds;
    lw_stats_enable(run->plan->counts);
    for (size_t i = 0; i < run->started; i++)
        assign(&run->workers[i], step_until_over);
    for (size_t i = 0; i < run->started; i++)
        await(&run->task_done);
    if (run->plan->counts)
        statistics_take(&run->shared->counted);
}

/* Turns of every length from one step up give both fine interleavings and many steps. */
static void step_for_a_turn(worker *self)
{
    trial *run = self->run;
    run->turn_end = clock_seconds() + longest_turn;
    size_t left = run->turn_steps;
    do
        worker_step(self);
    while (--left > 0 && !turn_is_over(run));
}

/* The margin covers the step that was in progress, and counts that were read a little late. */
static bool has_caught_up(const trial *run, size_t index)
{
    const worker_record *first = &run->repeat->first->workers[index];
    uint64_t steps = run->repeat->whole ? PEEK(first->steps) : PEEK(first->steps_at_difference);
    return PEEK(run->shared->workers[index].steps) > steps + steps / 4;
}

static bool has_suspects(const trial *run)
{
    for (size_t i = 0; i < run->plan->calls.count; i++) {
        const call_record *first = &run->repeat->first->calls[i];
        if (PEEK(first->differences) > 0 && !varies_in_control(first, &run->shared->calls[i]))
            return true;
    }
    return run->repeat->whole;
}

static void run_in_turns(trial *run)
{
    run->variation = FOUND_VARIES_LATER;
    uint64_t random_state = run->started;
    size_t behind = 0; /* every worker before this one has caught up */
    while (!is_stopped(run)) {
        double seconds = clock_seconds() - PEEK(run->shared->began);
        while (behind < run->started && has_caught_up(run, behind))
            behind++;
        bool long_enough = seconds >= run->repeat->seconds;
        run->shared->replayed = !has_suspects(run) || (long_enough && behind == run->started);
        if (run->shared->replayed || seconds >= run->repeat->limit)
            return;
        run->turn_steps = (size_t)1 << random_below(&random_state, LONGEST_TURN_LOG2);
        size_t next = long_enough ? behind : random_below(&random_state, run->started);
        give_turn(&run->workers[next], step_for_a_turn);
    }
}

static void run_calls(trial *run)
{
    for (size_t i = 0; i < run->started; i++)
        run->workers[i].random_state = i;
    POST(run->shared->began, clock_seconds());
    POST(run->shared->phase, PHASE_RUNNING);
    if (run->repeat)
        run_in_turns(run);
    else
        run_at_once(run);
    POST(run->shared->ended, clock_seconds());
}

static void close_stations(worker *self)
{
    station_close(self->place);
    station_close(atomic_exchange(&self->run->spare, NULL));
}

static void conduct(trial *run)
{
    while (run->started < run->plan->vms && !is_stopped(run))
        start_worker(run);
    if (!is_stopped(run)) {
        POST(run->shared->phase, PHASE_SURVEY);
        survey(run);
    }
    if (!is_stopped(run))
        run_calls(run);

    POST(run->shared->phase, PHASE_CLOSING);
    for (size_t i = 0; i < run->started; i++) {
        give_turn(&run->workers[i], close_stations);
        assign(&run->workers[i], NULL);
        pthread_join(run->workers[i].thread, NULL);
        sem_destroy(&run->workers[i].task_given);
    }
}

void trial_run(trial *run)
{
    const stress_plan *plan = run->plan;
    watch_for_culprits();
    run->deadline = INFINITY;
    run->workers = aligned_alloc(alignof(worker), plan->vms * sizeof(worker));
    run->serial_outcomes = calloc(plan->calls.count, sizeof(char *));
    if (run->workers && run->serial_outcomes &&
        pthread_barrier_init(&run->start_line, NULL, (unsigned)plan->vms) == 0) {
        sem_init(&run->task_done, 0, 0);
        conduct(run);
        sem_destroy(&run->task_done);
        pthread_barrier_destroy(&run->start_line);
        for (size_t i = 0; i < plan->calls.count; i++)
            free(run->serial_outcomes[i]);
    } else {
        problem why;
        problem_no_memory(&why);
        board_fail(run->shared, &why);
    }
    free(run->serial_outcomes);
    free(run->workers);
    POST(run->shared->phase, PHASE_DONE);
}
