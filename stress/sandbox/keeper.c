#include "stress/sandbox/keeper.h"

#include "stress/count.h"
#include "stress/sandbox/inheritance.h"
#include "stress/sandbox/scratch.h"
#include "stress/text/text.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { MOST_RELAYED = 16 << 10 };

typedef struct keeper {
    const sandbox_plan *plan;
    char scratch[PATH_MAX];
    int leash;
    int signals;
    int voice[2]; /* the pipe that an audible worker prints to */
    size_t relayed;
    pid_t worker; /* which leads a process group that it cannot leave */
} keeper;

static bool arrange_descriptors(const keeper *self)
{
    int nothing = open("/dev/null", O_RDWR);
    int printed = self->plan->audible ? self->voice[1] : nothing;
    if (dup2(nothing, STDIN_FILENO) < 0 || dup2(printed, STDOUT_FILENO) < 0 ||
        dup2(printed, STDERR_FILENO) < 0)
        return false;
    close_all_but(self->plan->kept, self->plan->kept_count, -1, -1);
    for (size_t i = 0; i < self->plan->kept_count; i++)
        if (fcntl(self->plan->kept[i], F_SETFD, 0) != 0)
            return false;
    return true;
}

static void forget_the_commands_signals(void)
{
    for (const int *each = FATAL_SIGNALS; *each; each++)
        signal(*each, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

static _Noreturn void be_the_worker(const keeper *self, pid_t parent)
{
    const sandbox_plan *plan = self->plan;
    forget_the_commands_signals();
    bool ready = setpgid(0, 0) == 0 && prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 &&
                 getppid() == parent && arrange_descriptors(self) &&
                 setenv(SCRATCH_VARIABLE, self->scratch, 1) == 0 &&
                 setenv("TMPDIR", self->scratch, 1) == 0 &&
                 setenv(WALLS_VARIABLE, plan->unconfined ? NO_WALLS : "all", 1) == 0;
    _Exit(ready ? plan->work(plan->data) : EXIT_FAILURE);
}

/* A session of its own has no terminal, so Ctrl-C reaches only the command. */
static bool start_worker(keeper *self)
{
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, NULL);
    signal(SIGCHLD, SIG_DFL);
    self->signals = signalfd(-1, &all, 0);
    if (self->signals < 0 || setsid() < 0 || prctl(PR_SET_CHILD_SUBREAPER, 1) != 0 ||
        pipe(self->voice) != 0 || !scratch_create(self->scratch))
        return false;

    pid_t parent = getpid();
    self->worker = fork();
    if (self->worker == 0)
        be_the_worker(self, parent);
    if (self->worker < 0)
        return false;
    setpgid(self->worker, self->worker);
    fcntl(self->voice[0], F_SETFL, O_NONBLOCK);
    for (size_t i = 0; i < self->plan->kept_count; i++)
        close(self->plan->kept[i]);
    return true;
}

/* Gives whether there was anything to read. */
static bool relay(keeper *self)
{
    char block[PIPE_BUF];
    ssize_t size = read(self->voice[0], block, sizeof block);
    if (size <= 0)
        return false;
    if (self->relayed < MOST_RELAYED) {
        text_write(stderr, block, (size_t)size, TEXT_LINES);
        self->relayed += (size_t)size;
        if (self->relayed >= MOST_RELAYED)
            fputs("\nlaneway: the rest of what the plugin prints is left out\n", stderr);
        fflush(stderr);
    }
    return true;
}

/* Leaves it unreaped, so that no other process can come to have its group's number. */
static bool has_ended(const keeper *self, sandbox_ending *ending)
{
    siginfo_t info = {0};
    waitid(P_PID, (id_t)self->worker, &info, WEXITED | WNOHANG | WNOWAIT);
    *ending = (sandbox_ending){info.si_code == CLD_EXITED ? WORKER_EXITED : WORKER_CRASHED,
                               info.si_status};
    return info.si_pid != 0;
}

static sandbox_ending watch(keeper *self)
{
    struct pollfd sources[] = {{.fd = self->leash, .events = POLLIN},
                               {.fd = self->signals, .events = POLLIN},
                               {.fd = self->voice[0], .events = POLLIN}};
    sandbox_ending ending;
    while (!has_ended(self, &ending)) {
        struct signalfd_siginfo received = {0};
        poll(sources, COUNT(sources), -1);
        if (sources[1].revents && read(self->signals, &received, sizeof received) < 0)
            break;
        if (sources[0].revents || received.ssi_signo == SIGTERM)
            return (sandbox_ending){.fate = WORKER_STOPPED};
        if (received.ssi_signo == SIGALRM)
            return (sandbox_ending){.fate = WORKER_TIMED_OUT};
        relay(self);
    }
    return ending;
}

static sandbox_ending see_to_the_end(keeper *self)
{
    if (self->plan->seconds > 0)
        signal_after(SIGALRM, self->plan->seconds);
    sandbox_ending ending = watch(self);
    kill(-self->worker, SIGKILL);
    kill(self->worker, SIGKILL);
    while (waitpid(-self->worker, NULL, __WALL) > 0)
        continue;
    while (self->relayed < MOST_RELAYED && relay(self))
        continue;
    return ending;
}

_Noreturn void keeper_run(const sandbox_plan *plan, int leash, int news)
{
    close_all_but(plan->kept, plan->kept_count, leash, news);
    keeper self = {.plan = plan, .leash = leash};
    int error = start_worker(&self) ? 0 : errno;
    bool heard = write(news, &error, sizeof error) > 0;
    sandbox_ending ending = error ? (sandbox_ending){0} : see_to_the_end(&self);
    if (*self.scratch) {
        scratch_clear(self.scratch);
        rmdir(self.scratch);
    }
    _Exit(heard && write(news, &ending, sizeof ending) > 0 ? EXIT_SUCCESS : EXIT_FAILURE);
}

bool signal_after(int number, double seconds)
{
    timer_t timer;
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = number};
    time_t whole = (time_t)seconds;
    struct itimerspec when = {.it_value = {whole, (long)((seconds - (double)whole) * 1e9)}};
    return timer_create(CLOCK_MONOTONIC, &event, &timer) == 0 &&
           timer_settime(timer, 0, &when, NULL) == 0;
}
