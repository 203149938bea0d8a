/* The program that runs trials for `laneway check`. It is apart from the command so that none of
 * the command's libraries, which a plugin may share, is loaded before the plugin is.
 *
 *     runner TRIAL LINE POLICY PLUGIN...
 *
 * TRIAL and LINE are descriptors, of the shared memory and of a socket. A LINE of -1 has the trial
 * performed once, in this very process and with no sandbox. */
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

static void hold_trial(trial *run, int line, words paths, const char *policy)
{
    snprintf(run->scratch, sizeof run->scratch, "%s", getenv("TMPDIR"));
    pid_t child = sandbox_fork(LONGEST_TRIAL);
    if (child == 0) {
        close(line);
        stage_perform(run, paths, policy, false);
    }
    if (child < 0 || TEMP_FAILURE_RETRY(waitpid(child, &run->status, 0)) < 0) {
        problem_set(&run->why, PROBLEM_SYSTEM, "cannot run a trial: %s", strerror(errno));
        run->snags |= SNAG_PROBLEM;
    }
    sandbox_clear_scratch();
}

int main(int argc, char **argv)
{
    int memory = argc > FIRST_PLUGIN ? atoi(argv[1]) : -1;
    trial *run = mmap(NULL, sizeof *run, PROT_READ | PROT_WRITE, MAP_SHARED, memory, 0);
    if (run == MAP_FAILED) {
        fputs("This program is for 'laneway check' to run.\n", stderr);
        return 2;
    }
    close(memory);
    int line = atoi(argv[2]);
    const char *policy = argv[3];
    words paths = {argv + FIRST_PLUGIN, (size_t)argc - FIRST_PLUGIN};
    if (line < 0) {
        const char *obstacle = run->recorded ? recorder_probe() : NULL;
        if (!obstacle)
            stage_perform(run, paths, policy, true);
        fprintf(stderr, "laneway: cannot replay: %s\n", obstacle);
        return 2;
    }
    char byte = introduce(run);
    while (write(line, &byte, 1) == 1 && byte != RUNNER_FAILED && read(line, &byte, 1) == 1)
        hold_trial(run, line, paths, policy);
    _exit(EXIT_SUCCESS);
}
