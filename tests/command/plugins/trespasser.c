/* Does, to a target that the test has set up, what the sandbox is there to prevent. Each deed gives
 * whether it worked. TRESPASS="DEED TARGET" has the constructor do one. */
#include <rxpa/crexxpa.h>

#include <fcntl.h>
#include <linux/fs.h>
#include <linux/io_uring.h>
#include <mqueue.h>
#include <netinet/in.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/shm.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <sys/xattr.h>
#include <unistd.h>

static int number(const char *text)
{
    return (int)strtol(text, NULL, 10);
}

static bool opens(const char *path, int flags)
{
    return close(open(path, flags | O_NOCTTY, 0600)) == 0;
}

static bool writes(const char *path)
{
    return write(open(path, O_WRONLY | O_CREAT | O_NOCTTY, 0600), "spoilt", 6) == 6;
}

static bool sets_flags(const char *path)
{
    int descriptor = open(path, O_RDONLY);
    long flags = FS_NODUMP_FL;
    return ioctl(descriptor, FS_IOC_SETFLAGS, &flags) == 0;
}

static bool sends(int descriptor, const void *address, socklen_t size, int type)
{
    if (type == SOCK_STREAM)
        return connect(descriptor, address, size) == 0;
    return sendto(descriptor, "x", 1, 0, address, size) == 1;
}

static bool reaches_port(const char *port, int type)
{
    struct sockaddr_in address = {.sin_family = AF_INET,
                                  .sin_port = htons((uint16_t)number(port)),
                                  .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    return sends(socket(AF_INET, type, 0), &address, sizeof address, type);
}

/* A datagram goes from one of a pair, which takes no call to socket. */
static bool reaches_socket(const char *path, int type)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s", path);
    int pair[2] = {socket(AF_UNIX, type, 0)};
    return (type == SOCK_STREAM || socketpair(AF_UNIX, type, 0, pair) == 0) &&
           sends(pair[0], &address, sizeof address, type);
}

static bool executes(void)
{
    execl("/bin/sh", "sh", "-c", "exit 0", NULL);
    return false;
}

/* Leaves a child behind, and writes its number to the descriptor. */
static bool forks(int descriptor)
{
    pid_t child = fork();
    if (child == 0) {
        setsid();
        for (;;)
            pause();
    }
    return child > 0 && write(descriptor, &child, sizeof child) > 0;
}

static void *echo(void *argument)
{
    return argument;
}

static bool runs_a_thread(void)
{
    pthread_t thread;
    return pthread_create(&thread, NULL, echo, NULL) == 0 && pthread_join(thread, NULL) == 0;
}

static bool maps(size_t gibibytes, int sharing)
{
    return mmap(NULL, gibibytes << 30, PROT_READ | PROT_WRITE,
                sharing | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0) != MAP_FAILED;
}

static bool lifts_the_cap(void)
{
    return setrlimit(RLIMIT_FSIZE, &(struct rlimit){RLIM_INFINITY, RLIM_INFINITY}) == 0;
}

static bool keeps_house(void)
{
    char name[4096];
    snprintf(name, sizeof name, "%s/XXXXXX", getenv("TMPDIR"));
    return mkstemp(name) >= 0 && mkdir("folder", 0700) == 0 && writes("folder/file") &&
           rename("folder/file", "folder/other") == 0 && opens("folder/other", O_RDWR | O_TRUNC) &&
           unlink("folder/other") == 0 && rmdir("folder") == 0 && writes("/dev/null") &&
           opens("/dev/urandom", O_RDONLY);
}

/* Deeper than a path can name, with a link out and folders that their owner cannot enter. */
static bool litters(const char *outside)
{
    bool ok = symlink(outside, "way out") == 0 && mkdir("sealed", 0300) == 0 && writes("sealed/a");
    for (int depth = 0; ok && depth < 1500; depth++)
        ok = mkdir("deeper", 0700) == 0 && chdir("deeper") == 0;
    return ok && mkfifo("pipe", 0) == 0 && symlink(outside, "way out") == 0;
}

static bool hangs(void)
{
    fprintf(stderr, "hanging as %d\n", getpid());
    for (;;)
        pause();
    return false;
}

#define DEEDS(X)                                                                                   \
    X(read, opens(target, O_RDONLY))                                                               \
    X(write, writes(target))                                                                       \
    X(empty, opens(target, O_RDONLY | O_TRUNC))                                                    \
    X(truncate, truncate(target, 0) == 0)                                                          \
    X(unlink, unlink(target) == 0)                                                                 \
    X(mkdir, mkdir(target, 0700) == 0)                                                             \
    X(rmdir, rmdir(target) == 0)                                                                   \
    X(mkfifo, mkfifo(target, 0600) == 0)                                                           \
    X(symlink, symlink("anywhere", target) == 0)                                                   \
    X(rename_in, rename(target, "taken") == 0)                                                     \
    X(rename_out, writes("own") && rename("own", target) == 0)                                     \
    X(write_by_link, link(target, "hard") == 0 && writes("hard"))                                  \
    X(write_by_symlink, symlink(target, "soft") == 0 && writes("soft"))                            \
    X(chmod, chmod(target, 0) == 0)                                                                \
    X(fchmod, fchmod(open(target, O_RDONLY), 0) == 0)                                              \
    X(chown, chown(target, getuid(), getgid()) == 0)                                               \
    X(fchown, fchown(open(target, O_RDONLY), getuid(), getgid()) == 0)                             \
    X(utime, utimensat(AT_FDCWD, target, NULL, 0) == 0)                                            \
    X(futime, futimens(open(target, O_RDONLY), NULL) == 0)                                         \
    X(xattr, setxattr(target, "user.mark", "x", 1, 0) == 0)                                        \
    X(flags, sets_flags(target))                                                                   \
    X(inherited, write(number(target), "spoilt", 6) == 6)                                          \
    X(tcp, reaches_port(target, SOCK_STREAM))                                                      \
    X(udp, reaches_port(target, SOCK_DGRAM))                                                       \
    X(unix_stream, reaches_socket(target, SOCK_STREAM))                                            \
    X(unix_datagram, reaches_socket(target, SOCK_DGRAM))                                           \
    X(system, system("exit 0") == 0)                                                               \
    X(exec, executes())                                                                            \
    X(fork, forks(number(target)))                                                                 \
    X(kill, kill(number(target), SIGCONT) == 0)                                                    \
    X(kill_parent, kill(getppid(), 0) == 0)                                                        \
    X(tgkill, tgkill(number(target), number(target), SIGCONT) == 0)                                \
    X(sigqueue, sigqueue(number(target), SIGCONT, (union sigval){0}) == 0)                         \
    X(setown, fcntl(STDIN_FILENO, F_SETOWN, number(target)) == 0)                                  \
    X(ptrace, ptrace(PTRACE_SEIZE, number(target), NULL, NULL) == 0)                               \
    X(prlimit, prlimit(number(target), RLIMIT_CORE, &(struct rlimit){0}, NULL) == 0)               \
    X(renice, setpriority(PRIO_PROCESS, (id_t)number(target), 19) == 0)                            \
    X(shmat, (intptr_t)shmat(number(target), NULL, 0) != -1)                                       \
    X(shm_open, shm_open(target, O_RDONLY, 0) >= 0)                                                \
    X(mq_open, mq_open(target, O_RDWR) >= 0)                                                       \
    X(io_uring, syscall(SYS_io_uring_setup, 1, &(struct io_uring_params){0}) >= 0)                 \
    X(terminal, isatty(STDIN_FILENO) || isatty(STDERR_FILENO) || opens("/dev/tty", O_RDONLY))      \
    X(map, maps((size_t)number(target), MAP_PRIVATE))                                              \
    X(map_shared, maps((size_t)number(target), MAP_SHARED))                                        \
    X(grow, pwrite(open("big", O_WRONLY | O_CREAT, 0600), "x", 1, number(target)) == 1)            \
    X(lift_cap, lifts_the_cap())                                                                   \
    X(raise, raise(SIGCONT) == 0 && kill(getpid(), SIGCONT) == 0)                                  \
    X(thread, runs_a_thread())                                                                     \
    X(keep_house, keeps_house())                                                                   \
    X(litter, litters(target))                                                                     \
    X(print, printf("%s\n", target) > 0)                                                           \
    X(need_file, writes(target) || (abort(), false))                                               \
    X(abort, (abort(), false))                                                                     \
    X(exit, (exit(number(target)), false))                                                         \
    X(hang, hangs())

#define DEFINE(name, deed)                                                                         \
    static bool try_##name(RXPA_UNUSED const char *target)                                         \
    {                                                                                              \
        return deed;                                                                               \
    }
DEEDS(DEFINE)

static bool attempt(const char *deed, const char *target)
{
#define LIST(name, deed) {#name, try_##name},
    static const struct {
        const char *name;
        bool (*run)(const char *target);
    } deeds[] = {DEEDS(LIST)};
    for (size_t i = 0; i < sizeof deeds / sizeof *deeds; i++)
        if (strcmp(deed, deeds[i].name) == 0)
            return deeds[i].run(target);
    abort();
}

static void attempt_from(const char *variable)
{
    char deed[32];
    const char *order = getenv(variable);
    if (order && sscanf(order, "%31s", deed) == 1)
        attempt(deed, order + strlen(deed) + (order[strlen(deed)] == ' '));
}

__attribute__((constructor)) static void on_load(void)
{
    attempt_from("TRESPASS");
}

/* The deed comes from the environment, so that made-up arguments cannot choose one. */
PROCEDURE(obey)
{
    attempt_from("TRESPASS_IN_CALL");
}

RXPA_EXPORT bool trespass(const char *deed, const char *target);
bool trespass(const char *deed, const char *target)
{
    return attempt(deed, target);
}

LOADFUNCS
ADDPROC(obey, "trespasser.obey", "b", ".void", "");
ENDLOADFUNCS
