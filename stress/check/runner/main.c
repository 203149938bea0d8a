/* The program that runs trials for `laneway check`. It is apart from the command so that none of
 * the command's libraries, which a plugin may share, is loaded before the plugin is.
 *
 *     runner TRIAL LINE OPTIONS PLUGIN...
 *
 * The first three are descriptors: of the shared memory, of a socket, and from handover_give. A
 * LINE of -1 has the trial performed once, in this very process and with no sandbox. */
#include "stress/calls/handover.h"
#include "stress/check/recorder/recorder.h"
#include "stress/check/runner/stage.h"
#include "stress/sandbox/sandbox.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { FIRST_PLUGIN = 4, LONGEST_TRIAL = 20 };

static char introduce(trial *run)
{
    const char *obstacle = recorder_probe();
    if (!sandbox_enter((sandbox_limits){.forks = true}, &run->why) ||
        !sandbox_move_to_scratch(&run->why))
        return RUNNER_FAILED;
    if (obstacle)
        problem_set(&run->why, PROBLEM_SYSTEM, "%s", obstacle);
    return obstacle ? RUNNER_CANNOT_RECORD : RUNNER_RECORDS;
}

/* A process that is forked and confined ahead of its trial, while the one before is under way. */
typedef struct understudy {
    pid_t process;
    int cue; /* a byte written here starts it */
    int error;
} understudy;

static understudy engage(trial *run, int line, words paths, const lw_load_options *options)
{
    int cue[2];
    if (pipe(cue) != 0)
        return (understudy){.process = -1, .cue = -1, .error = errno};
    understudy next = {.process = sandbox_fork(0), .cue = cue[1]};
    next.error = errno;
    if (next.process == 0) {
        char byte;
        close(line);
        close(cue[1]);
        if (read(cue[0], &byte, 1) != 1 || !sandbox_kill_after(LONGEST_TRIAL))
            _exit(EXIT_FAILURE);
        close(cue[0]);
        stage_perform(run, paths, options, false);
    }
    close(cue[0]);
    return next;
}

static void report_failure(trial *run, int error)
{
    problem_set(&run->why, PROBLEM_SYSTEM, "cannot run a trial: %s", strerror(error));
    run->snags |= SNAG_PROBLEM;
}

static void serve(trial *run, int line, words paths, const lw_load_options *options, char byte)
{
    understudy next = engage(run, line, paths, options);
    while (write(line, &byte, 1) == 1 && read(line, &byte, 1) == 1) {
        understudy due = next;
        snprintf(run->scratch, sizeof run->scratch, "%s", getenv("TMPDIR"));
        if (due.process < 0 || write(due.cue, &byte, 1) != 1)
            report_failure(run, due.process < 0 ? due.error : errno);
        close(due.cue);
        next = engage(run, line, paths, options);
        if (due.process > 0 && TEMP_FAILURE_RETRY(waitpid(due.process, &run->status, 0)) < 0)
            report_failure(run, errno);
        sandbox_clear_scratch();
    }
}

int main(int argc, char **argv)
{
    int memory = argc > FIRST_PLUGIN ? atoi(argv[1]) : -1;
    trial *run = mmap(NULL, sizeof *run, PROT_READ | PROT_WRITE, MAP_SHARED, memory, 0);
    lw_load_options options;
    if (run == MAP_FAILED || !handover_take(atoi(argv[3]), &options)) {
        fputs("This program is for 'laneway check' to run.\n", stderr);
        return 2;
    }
    close(memory);
    int line = atoi(argv[2]);
    options.policy = run->policy;
    words paths = {argv + FIRST_PLUGIN, (size_t)argc - FIRST_PLUGIN};
    if (!sandbox_locate_all(paths, &options, &run->why))
        return 2;
    if (line < 0) {
        const char *obstacle = run->recorded ? recorder_probe() : NULL;
        if (!obstacle)
            stage_perform(run, paths, &options, true);
        fprintf(stderr, "laneway: cannot replay: %s\n", obstacle);
        return 2;
    }
    char byte = introduce(run);
    if (byte == RUNNER_FAILED)
        _exit(write(line, &byte, 1) != 1);
    serve(run, line, paths, &options, byte);
    _exit(EXIT_SUCCESS);
}
