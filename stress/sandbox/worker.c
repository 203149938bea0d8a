/* The worker's side. */
#include "stress/sandbox/interposers.h"
#include "stress/sandbox/keeper.h"
#include "stress/sandbox/scratch.h"
#include "stress/sandbox/walls.h"

#include <errno.h>
#include <linux/capability.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Copied on entry, since a plugin can change the environment. */
static char scratch[PATH_MAX];

const char *sandbox_first_directory(void)
{
    static char path[PATH_MAX];
    if (!*path && !getcwd(path, sizeof path))
        *path = '\0';
    return path;
}

static bool cap(unsigned resource, rlim_t most)
{
    struct rlimit limit;
    if (getrlimit(resource, &limit) != 0)
        return false;
    limit.rlim_cur = limit.rlim_max = most < limit.rlim_max ? most : limit.rlim_max;
    return setrlimit(resource, &limit) == 0;
}

/* Counts from what is mapped already, which under a sanitizer is terabytes. The second limit is for
 * an allocator that makes reserved space writable. */
static bool cap_memory(size_t more)
{
    FILE *sizes = fopen("/proc/self/statm", "re");
    if (!sizes)
        return false;
    rlim_t page = (rlim_t)getpagesize();
    unsigned long mapped;
    unsigned long data;
    bool known = fscanf(sizes, "%lu %*u %*u %*u %*u %lu", &mapped, &data) == 2;
    fclose(sizes);
    return known && cap(RLIMIT_AS, mapped * page + more) && cap(RLIMIT_DATA, data * page + more);
}

/* A core limit of 1, unlike 0, also keeps the kernel from starting a program to take the dump. */
static bool cap_resources(sandbox_limits limits)
{
    signal(SIGXFSZ, SIG_IGN);
    return cap(RLIMIT_CORE, 1) && cap(RLIMIT_FSIZE, SANDBOX_FILE_SIZE) &&
           cap_memory(limits.memory ? limits.memory : SANDBOX_MEMORY);
}

/* Root keeps only its right to read, so that it can load a plugin from anyone's folder. */
static bool drop_privileges(void)
{
    struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
    struct __user_cap_data_struct held[_LINUX_CAPABILITY_U32S_3] = {0};
    if (syscall(SYS_capget, &header, held) != 0)
        return false;
    uint32_t reading = held[0].effective & (1U << CAP_DAC_READ_SEARCH);
    struct __user_cap_data_struct kept[_LINUX_CAPABILITY_U32S_3] = {
        {.effective = reading, .permitted = reading}};
    return syscall(SYS_capset, &header, kept) == 0 && prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0;
}

static int raise_walls(bool forks)
{
    if (!drop_privileges())
        return errno;
    int error = landlock_confine(scratch);
    return error ? error : syscalls_confine(forks);
}

bool sandbox_enter(sandbox_limits limits, problem *why)
{
    const char *folder = getenv(SCRATCH_VARIABLE);
    const char *walls = getenv(WALLS_VARIABLE);
    if (!folder || !walls)
        return problem_set(why, PROBLEM_SYSTEM, "a worker must be started by the laneway command");
    snprintf(scratch, sizeof scratch, "%s", folder);
    sandbox_first_directory(); /* noted before anything can change it */
    sandbox_is_walled = strcmp(walls, NO_WALLS) != 0;

    if (!cap_resources(limits))
        return problem_set(why, PROBLEM_SYSTEM, "cannot cap the worker's resources: %s",
                           strerror(errno));
    int error = sandbox_is_walled ? raise_walls(limits.forks) : 0;
    return !error || problem_set(why, PROBLEM_SYSTEM,
                                 "cannot enter the sandbox: %s; --no-sandbox runs the plugin with "
                                 "all of your rights",
                                 strerror(error));
}

bool sandbox_move_to_scratch(problem *why)
{
    return (chdir(scratch) == 0 && setenv("PWD", scratch, 1) == 0) ||
           problem_set(why, PROBLEM_SYSTEM, "cannot move to %s: %s", scratch, strerror(errno));
}

void sandbox_clear_scratch(void)
{
    scratch_clear(scratch);
}

bool sandbox_kill_after(double seconds)
{
    return seconds <= 0 || signal_after(SIGKILL, seconds);
}

pid_t sandbox_fork(double seconds)
{
    pid_t child = fork();
    if (child != 0)
        return child;
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || !sandbox_kill_after(seconds) ||
        (sandbox_is_walled && syscalls_confine_child() != 0))
        _Exit(EXIT_FAILURE);
    return 0;
}
