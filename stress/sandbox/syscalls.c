/* Whatever is not listed fails with EPERM. That covers sockets, exec, ptrace, io_uring, System V
 * and POSIX IPC, mounts, keys, and the changes to a file that Landlock does not see: its mode,
 * owner, times, attributes and flags. */
#include "stress/count.h"
#include "stress/sandbox/walls.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <seccomp.h>
#include <stdint.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

static const char harmless[] =
    /* Memory */
    "brk mmap munmap mremap mprotect madvise msync mincore mlock munlock membarrier memfd_create "
    "pkey_alloc pkey_free pkey_mprotect get_mempolicy mbind process_vm_readv "
    /* Descriptors that are already open */
    "read readv pread64 preadv preadv2 write writev pwrite64 pwritev pwritev2 lseek close "
    "close_range dup dup2 dup3 pipe pipe2 fstat fstatfs ftruncate fsync fdatasync flock fadvise64 "
    "getdents getdents64 sendfile copy_file_range fgetxattr flistxattr fchdir "
    "sendto sendmsg recvfrom recvmsg shutdown getsockopt getsockname getpeername "
    /* Paths, which are only looked at or are Landlock's to judge */
    "stat lstat newfstatat statx statfs access faccessat faccessat2 readlink readlinkat getcwd "
    "chdir getxattr lgetxattr listxattr llistxattr umask creat mkdir mkdirat rmdir unlink unlinkat "
    "rename renameat renameat2 link linkat symlink symlinkat mknod mknodat "
    /* Waiting and time */
    "poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait "
    "epoll_pwait2 eventfd eventfd2 futex nanosleep clock_nanosleep pause sched_yield wait4 waitid "
    "clock_gettime clock_getres gettimeofday time times alarm getitimer setitimer timer_create "
    "timer_settime timer_gettime timer_getoverrun timer_delete timerfd_create timerfd_settime "
    "timerfd_gettime restart_syscall "
    /* Its own threads and signals */
    "exit exit_group set_tid_address set_robust_list rseq arch_prctl rt_sigaction rt_sigprocmask "
    "rt_sigreturn rt_sigpending rt_sigsuspend rt_sigtimedwait sigaltstack signalfd signalfd4 "
    /* Questions */
    "getpid getppid gettid getuid geteuid getgid getegid getresuid getresgid getgroups getpgrp "
    "getpgid getsid getrlimit getrusage getpriority getcpu getrandom uname sysinfo capget "
    "sched_getaffinity sched_getparam sched_getscheduler sched_get_priority_max "
    "sched_get_priority_min "
    /* Confining itself further; it has no right to raise a hard limit */
    "setrlimit seccomp";

static const char signalling[] = "kill tgkill rt_sigqueueinfo rt_tgsigqueueinfo";

typedef struct filter {
    scmp_filter_ctx rules;
    int error; /* the first, negated */
} filter;

/* `condition` may be NULL. A call that this architecture lacks is passed over. */
static void add(filter *to, uint32_t action, const char *names,
                const struct scmp_arg_cmp *condition)
{
    while (*names && !to->error) {
        char name[32] = {0};
        size_t length = strcspn(names, " ");
        memcpy(name, names, length);
        names += length + (names[length] == ' ');
        int number = seccomp_syscall_resolve_name(name);
        if (number >= 0)
            to->error = seccomp_rule_add_array(to->rules, action, number, !!condition, condition);
    }
}

static void allow_masked(filter *to, const char *names, unsigned argument, uint32_t mask,
                         uint32_t value)
{
    add(to, SCMP_ACT_ALLOW, names, &SCMP_CMP(argument, SCMP_CMP_MASKED_EQ, mask, value));
}

static void allow_with(filter *to, const char *names, unsigned argument, uint32_t value)
{
    allow_masked(to, names, argument, UINT32_MAX, value);
}

/* Not F_SETOWN, leases or most ioctls, which reach other processes and files that are only read. */
static void allow_controls(filter *to)
{
    static const uint32_t fcntls[] = {F_DUPFD,      F_DUPFD_CLOEXEC, F_GETFD,     F_SETFD,
                                      F_GETFL,      F_SETFL,         F_GETLK,     F_SETLK,
                                      F_SETLKW,     F_OFD_GETLK,     F_OFD_SETLK, F_OFD_SETLKW,
                                      F_GETPIPE_SZ, F_SETPIPE_SZ,    F_ADD_SEALS, F_GET_SEALS};
    static const uint32_t ioctls[] = {TCGETS, TIOCGWINSZ, FIONREAD, FIONBIO, FIOCLEX, FIONCLEX};
    static const uint32_t prctls[] = {
        PR_SET_NAME,      PR_GET_NAME,         PR_SET_VMA,        PR_GET_DUMPABLE,
        PR_SET_PDEATHSIG, PR_SET_NO_NEW_PRIVS, PR_SET_TIMERSLACK, PR_SET_SYSCALL_USER_DISPATCH};
    for (size_t i = 0; i < COUNT(fcntls); i++)
        allow_with(to, "fcntl", 1, fcntls[i]);
    for (size_t i = 0; i < COUNT(ioctls); i++)
        allow_with(to, "ioctl", 1, ioctls[i]);
    for (size_t i = 0; i < COUNT(prctls); i++)
        allow_with(to, "prctl", 0, prctls[i]);
    allow_with(to, "prlimit64 sched_setaffinity", 0, 0);
    /* A datagram socket could send to any address, even as one of a pair. */
    allow_masked(to, "socketpair", 1, ~(uint32_t)(SOCK_CLOEXEC | SOCK_NONBLOCK), SOCK_STREAM);
}

/* O_TRUNC empties a file even if it is not opened for writing, which early Landlock lets pass. */
static void allow_opening(filter *to, const char *name, unsigned flags)
{
    allow_masked(to, name, flags, O_TRUNC, 0);
    allow_masked(to, name, flags, O_ACCMODE, O_WRONLY);
    allow_masked(to, name, flags, O_ACCMODE, O_RDWR);
}

/* A filter can name only one process, so one that forks leaves that to each of its children. */
static void allow_signalling(filter *to, bool forks)
{
    if (forks)
        add(to, SCMP_ACT_ALLOW, signalling, NULL);
    else
        allow_with(to, signalling, 0, (uint32_t)getpid());
}

static void allow_cloning(filter *to, bool forks)
{
    enum {
        JUDGED = CLONE_THREAD | CLONE_VFORK | CLONE_PARENT | CLONE_NEWNS | CLONE_NEWCGROUP |
                 CLONE_NEWUTS | CLONE_NEWIPC | CLONE_NEWUSER | CLONE_NEWPID | CLONE_NEWNET
    };
    allow_masked(to, "clone", 0, JUDGED, CLONE_THREAD);
    if (forks)
        allow_masked(to, "clone", 0, JUDGED, 0);
}

static filter begin(uint32_t otherwise)
{
    filter made = {.rules = seccomp_init(otherwise)};
    /* Otherwise some kernels slow the worker down with defences against speculation. */
    made.error = made.rules ? seccomp_attr_set(made.rules, SCMP_FLTATR_CTL_SSB, 1) : -ENOMEM;
    return made;
}

static int enforce(filter *done)
{
    int error = done->error ? done->error : seccomp_load(done->rules);
    seccomp_release(done->rules);
    return -error;
}

int syscalls_confine(bool forks)
{
    filter wall = begin(SCMP_ACT_ERRNO(EPERM));
    add(&wall, SCMP_ACT_ALLOW, harmless, NULL);
    /* A filter cannot read the first two's arguments, and the third can outgrow the cap on a file's
     * size. On these answers, callers fall back to older calls. */
    add(&wall, SCMP_ACT_ERRNO(ENOSYS), "clone3 openat2", NULL);
    add(&wall, SCMP_ACT_ERRNO(EOPNOTSUPP), "fallocate", NULL);
    allow_opening(&wall, "open", 1);
    allow_opening(&wall, "openat", 2);
    allow_controls(&wall);
    if (landlock_version() >= LANDLOCK_TRUNCATION)
        add(&wall, SCMP_ACT_ALLOW, "truncate", NULL);
    allow_signalling(&wall, forks);
    allow_cloning(&wall, forks);
    return enforce(&wall);
}

int syscalls_confine_child(void)
{
    filter wall = begin(SCMP_ACT_ALLOW);
    add(&wall, SCMP_ACT_ERRNO(EPERM), "clone", &SCMP_A0(SCMP_CMP_MASKED_EQ, CLONE_THREAD, 0));
    add(&wall, SCMP_ACT_ERRNO(EPERM), signalling, &SCMP_A0(SCMP_CMP_NE, (scmp_datum_t)getpid(), 0));
    return enforce(&wall);
}

bool walls_available(problem *why)
{
    uint32_t action = SECCOMP_RET_ERRNO;
    const char *missing = NULL;
    if (landlock_version() < 1)
        missing = "Landlock";
    else if (syscall(SYS_seccomp, SECCOMP_GET_ACTION_AVAIL, 0, &action) != 0)
        missing = "seccomp";
    return !missing ||
           problem_set(why, PROBLEM_SYSTEM,
                       "the sandbox needs %s, which this kernel or container does not offer (%s); "
                       "--no-sandbox runs the plugin with all of your rights",
                       missing, strerror(errno));
}
