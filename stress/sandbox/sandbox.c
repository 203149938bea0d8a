/* The command's side. */
#include "stress/sandbox/inheritance.h"
#include "stress/sandbox/keeper.h"
#include "stress/sandbox/scratch.h"
#include "stress/sandbox/walls.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* Every keeper watches this pipe, and only the command holds its writing end. */
static int leash[2] = {-1, -1};
static atomic_bool dying;

void sandbox_tidy_up_and_die(int number)
{
    dying = true;
    if (write(leash[1], "", 1) == 1)
        while (wait(NULL) > 0 || errno == EINTR)
            continue;
    signal(number, SIG_DFL);
    raise(number);
}

/* Other threads must not take the workers' ends for results, nor start new ones. */
static void halt_if_dying(void)
{
    while (dying)
        pause();
}

static void fasten_leash(void)
{
    if (pipe2(leash, O_CLOEXEC) != 0)
        return;
    for (const int *each = FATAL_SIGNALS; *each; each++) {
        struct sigaction current;
        if (sigaction(*each, NULL, &current) == 0 && current.sa_handler == SIG_DFL)
            sigaction(*each, &(struct sigaction){.sa_handler = sandbox_tidy_up_and_die}, NULL);
    }
}

static bool hear(const sandbox *box, void *message, size_t size)
{
    return TEMP_FAILURE_RETRY(read(box->news, message, size)) == (ssize_t)size;
}

static bool cannot_start(problem *why, int error)
{
    return problem_set(why, PROBLEM_SYSTEM, "cannot start a worker with a scratch folder in %s: %s",
                       scratch_parent(), strerror(error));
}

bool sandbox_start(sandbox *box, const sandbox_plan *plan, problem *why)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!plan->unconfined && !walls_available(why))
        return false;
    pthread_once(&once, fasten_leash);
    halt_if_dying();
    int news[2];
    if (leash[0] < 0 || pipe2(news, O_CLOEXEC) != 0)
        return cannot_start(why, errno);

    fflush(NULL);
    *box = (sandbox){.keeper = fork(), .news = news[0]};
    if (box->keeper == 0)
        keeper_run(plan, leash[0], news[1]);
    int error = errno;
    close(news[1]);
    if (box->keeper < 0) {
        close(news[0]);
        return cannot_start(why, error);
    }
    if (!hear(box, &error, sizeof error))
        error = ECHILD;
    if (error)
        sandbox_wait(box);
    return !error || cannot_start(why, error);
}

void sandbox_stop(const sandbox *box)
{
    kill(box->keeper, SIGTERM);
}

sandbox_ending sandbox_wait(sandbox *box)
{
    sandbox_ending ending;
    if (!hear(box, &ending, sizeof ending))
        ending = (sandbox_ending){.fate = WORKER_STOPPED};
    TEMP_FAILURE_RETRY(waitpid(box->keeper, NULL, 0));
    close(box->news);
    halt_if_dying();
    return ending;
}
