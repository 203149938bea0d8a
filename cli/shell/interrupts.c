#include "cli/shell/interrupts.h"

#include "stress/count.h"
#include "stress/sandbox/inheritance.h"
#include "stress/sandbox/sandbox.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/eventfd.h>
#include <termios.h>
#include <unistd.h>

static atomic_bool noted[NSIG];
static int bell = -1; /* rung after each note, so that none is missed just before a wait */
static sigset_t caught;

static void (*kill_all)(void);
static struct termios first_modes;
static bool has_modes;

static void note(int number)
{
    int error = errno;
    noted[number] = true;
    eventfd_write(bell, 1);
    errno = error;
}

static void die(int number)
{
    if (has_modes && tcgetpgrp(STDIN_FILENO) == getpgrp())
        tcsetattr(STDIN_FILENO, TCSANOW, &first_modes);
    kill_all();
    sandbox_tidy_up_and_die(number);
}

static void catch_signal(int number, void (*handler)(int))
{
    sigaddset(&caught, number);
    sigaction(number, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_RESTART}, NULL);
}

bool interrupts_open(bool on_terminal, void (*kill_children)(void), problem *why)
{
    bell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    if (bell < 0)
        return problem_set(why, PROBLEM_SYSTEM, "cannot wait for signals: %s", strerror(errno));
    kill_all = kill_children;
    has_modes = on_terminal && tcgetattr(STDIN_FILENO, &first_modes) == 0;

    sigemptyset(&caught);
    for (const int *each = FATAL_SIGNALS; *each; each++) {
        struct sigaction current;
        if (sigaction(*each, NULL, &current) == 0 && current.sa_handler == SIG_DFL)
            catch_signal(*each, die);
    }
    catch_signal(SIGCHLD, note);
    if (on_terminal) {
        catch_signal(SIGINT, note);
        catch_signal(SIGCONT, note);
        catch_signal(SIGWINCH, note);
    }
    sigprocmask(SIG_UNBLOCK, &caught, NULL);
    return true;
}

void interrupts_forget(void)
{
    for (int number = 1; number < NSIG; number++)
        if (sigismember(&caught, number) == 1)
            signal(number, SIG_DFL);
}

bool await_ready(int descriptor, short events)
{
    struct pollfd sources[] = {{.fd = descriptor, .events = events},
                               {.fd = bell, .events = POLLIN}};
    poll(sources, COUNT(sources), -1);
    if (sources[1].revents)
        eventfd_read(bell, &(eventfd_t){0});
    return sources[0].revents != 0;
}

bool signal_pending(int number)
{
    return noted[number];
}

bool signal_take(int number)
{
    return atomic_exchange(&noted[number], false);
}
