#include "cli/shell/process.h"

#include "cli/memory.h"
#include "cli/print/output.h"
#include "cli/shell/interrupts.h"
#include "cli/shell/worker.h"
#include "stress/sandbox/inheritance.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* With a session of its own and no input, it gets no Ctrl-C that is meant for another VM, and can
 * read neither the script nor the terminal. */
static _Noreturn void be_the_worker(int socket, progress_mark *mark, const char *policy,
                                    pid_t shell)
{
    interrupts_forget();
    if (setsid() < 0 || prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != shell ||
        dup2(open("/dev/null", O_RDONLY), STDIN_FILENO) < 0)
        _Exit(EXIT_TROUBLE);
    close_all_but(NULL, 0, socket, fileno(output()));
    worker_serve(socket, mark, policy);
}

static bool cannot_start(problem *why, int error)
{
    return problem_set(why, PROBLEM_SYSTEM, "cannot start a process for the VM: %s",
                       strerror(error));
}

static void release(process *child)
{
    child->id = 0;
    close(child->socket);
    if (child->shared != MAP_FAILED) {
        child->mark = *child->shared;
        munmap(child->shared, sizeof *child->shared);
    }
    free(child->text);
    child->text = NULL;
}

bool process_start(process *child, const char *policy, problem *why)
{
    int pair[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, pair) != 0)
        return cannot_start(why, errno);
    *child = (process){.socket = pair[0],
                       .shared = mmap(NULL, sizeof *child->shared, PROT_READ | PROT_WRITE,
                                      MAP_SHARED | MAP_ANONYMOUS, -1, 0)};
    fflush(NULL);
    pid_t shell = getpid();
    pid_t id = child->shared == MAP_FAILED ? -1 : fork();
    if (id == 0)
        be_the_worker(pair[1], child->shared, policy, shell);
    int error = errno;
    close(pair[1]);
    if (id < 0) {
        release(child);
        return cannot_start(why, error);
    }
    child->id = id;
    return true;
}

/* Leaves it unreaped, so that its number stays its own. */
static bool has_ended(const process *child)
{
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)child->id, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid;
}

/* The socket's closing tells too little: a plugin's children may hold it open. */
static bool await_socket(const process *child, short events)
{
    while (!await_ready(child->socket, events))
        if (signal_pending(SIGINT) || has_ended(child))
            return false;
    return true;
}

/* In one message where it fits, so that the process wakes once. */
static bool send_all(const process *child, struct iovec parts[static 2])
{
    while (parts[0].iov_len + parts[1].iov_len > 0) {
        ssize_t sent = sendmsg(child->socket, &(struct msghdr){.msg_iov = parts, .msg_iovlen = 2},
                               MSG_DONTWAIT | MSG_NOSIGNAL);
        if (sent < 0 && (errno != EAGAIN || !await_socket(child, POLLOUT)))
            return false;
        for (struct iovec *part = parts; sent > 0; part++) {
            size_t taken = (size_t)sent < part->iov_len ? (size_t)sent : part->iov_len;
            *part = (struct iovec){(char *)part->iov_base + taken, part->iov_len - taken};
            sent -= (ssize_t)taken;
        }
    }
    return true;
}

static bool receive_all(const process *child, void *bytes, size_t size)
{
    for (char *at = bytes; size > 0;) {
        ssize_t got = await_socket(child, POLLIN) ? recv(child->socket, at, size, 0) : -1;
        if (got <= 0)
            return false;
        at += got;
        size -= (size_t)got;
    }
    return true;
}

/* Gives its wait status. */
static int reap(process *child)
{
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(child->id, &status, 0));
    release(child);
    return status;
}

/* What its plugins have started goes too, as it would on a terminal. */
void process_kill(process *child)
{
    if (!child->id)
        return;
    kill(-child->id, SIGKILL);
    kill(child->id, SIGKILL);
    reap(child);
}

static bool is_output_closed(void)
{
    struct pollfd out = {.fd = fileno(output())};
    return poll(&out, 1, 0) > 0;
}

/* Gives true if it exits with status 0. Either way `why` says how it ended. */
static bool await_end(process *child, problem *why)
{
    while (!has_ended(child)) {
        if (signal_pending(SIGINT)) {
            process_kill(child);
            fputc('\n', stderr); /* after the terminal's ^C */
            return problem_set(why, PROBLEM_PLUGIN, "was stopped by Ctrl-C");
        }
        await_ready(-1, 0);
    }
    int status = reap(child);
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGPIPE && is_output_closed())
        raise(SIGPIPE);
    if (WIFSIGNALED(status))
        return problem_set(why, PROBLEM_PLUGIN, "crashed (%s)", strsignal(WTERMSIG(status)));
    problem_set(why, PROBLEM_PLUGIN, "exited with status %d", WEXITSTATUS(status));
    return WEXITSTATUS(status) == 0;
}

static bool send_order(const process *child, order given, const char *text)
{
    fflush(output());
    *child->shared = (progress_mark){0};
    return send_all(child, (struct iovec[]){{&given, sizeof given}, {(char *)text, given.size}});
}

/* A plugin can write to any descriptor. */
static bool is_sound(reply head)
{
    return head.kind == REPLY_FAILED ? head.size == sizeof(problem)
                                     : head.kind <= REPLY_MUTE && head.size <= LW_MAX_BYTES;
}

bool process_ask(process *child, order given, const char *text, problem *why)
{
    if (send_order(child, given, text) && receive_all(child, &child->head, sizeof child->head)) {
        if (!is_sound(child->head)) {
            process_kill(child);
            return problem_set(why, PROBLEM_PLUGIN, "wrote to the shell's own socket");
        }
        child->text = allocated(realloc(child->text, child->head.size + 1));
        child->text[child->head.size] = '\0';
        child->mark = *child->shared;
        if (receive_all(child, child->text, child->head.size))
            return true;
    }
    await_end(child, why);
    return false;
}

bool process_close(process *child, problem *why)
{
    send_order(child, (order){.kind = ORDER_CLOSE}, "");
    return await_end(child, why);
}
