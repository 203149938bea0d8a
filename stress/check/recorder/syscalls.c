/* A watched thread's system calls. The kernel would fail one whose buffer is protected, so that
 * one runs with the watch lifted, and what it does to memory and to the process is recorded here.
 * One that would wait for another thread gives that thread the turn instead. */
#include "stress/calls/digest.h"
#include "stress/check/recorder/parts.h"
#include "stress/check/runner/turns.h"
#include "stress/count.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/futex.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { NONE = -1, MANY_FILES = 8 };

typedef enum path_use { LOOKS, ALTERS, OPENS /* with the flags next */ } path_use;

static const struct {
    short number;
    short paths[2];
    path_use use;
} path_calls[] = {
    {SYS_open, {0, NONE}, OPENS},      {SYS_openat, {1, NONE}, OPENS},
    {SYS_creat, {0, NONE}, ALTERS},    {SYS_truncate, {0, NONE}, ALTERS},
    {SYS_unlink, {0, NONE}, ALTERS},   {SYS_unlinkat, {1, NONE}, ALTERS},
    {SYS_mkdir, {0, NONE}, ALTERS},    {SYS_mkdirat, {1, NONE}, ALTERS},
    {SYS_rmdir, {0, NONE}, ALTERS},    {SYS_rename, {0, 1}, ALTERS},
    {SYS_renameat, {1, 3}, ALTERS},    {SYS_renameat2, {1, 3}, ALTERS},
    {SYS_link, {0, 1}, ALTERS},        {SYS_stat, {0, NONE}, LOOKS},
    {SYS_lstat, {0, NONE}, LOOKS},     {SYS_newfstatat, {1, NONE}, LOOKS},
    {SYS_statx, {1, NONE}, LOOKS},     {SYS_access, {0, NONE}, LOOKS},
    {SYS_faccessat, {1, NONE}, LOOKS}, {SYS_faccessat2, {1, NONE}, LOOKS},
    {SYS_chdir, {0, NONE}, LOOKS},
};

/* Without `size`, the result is the number of bytes. */
static const struct {
    short number;
    short buffer;
    event_kind kind;
    size_t size;
} buffer_calls[] = {
    {SYS_read, 1, EVENT_WRITE, 0},
    {SYS_pread64, 1, EVENT_WRITE, 0},
    {SYS_recvfrom, 1, EVENT_WRITE, 0},
    {SYS_getrandom, 0, EVENT_WRITE, 0},
    {SYS_getcwd, 0, EVENT_WRITE, 0},
    {SYS_readlink, 1, EVENT_WRITE, 0},
    {SYS_readlinkat, 2, EVENT_WRITE, 0},
    {SYS_getdents64, 1, EVENT_WRITE, 0},
    {SYS_write, 1, EVENT_READ, 0},
    {SYS_pwrite64, 1, EVENT_READ, 0},
    {SYS_sendto, 1, EVENT_READ, 0},
    {SYS_uname, 0, EVENT_WRITE, 1},
    {SYS_sysinfo, 0, EVENT_WRITE, 1},
    {SYS_getrusage, 1, EVENT_WRITE, 1},
    {SYS_pipe2, 0, EVENT_WRITE, 8},
    {SYS_newfstatat, 2, EVENT_WRITE, sizeof(struct stat)},
    {SYS_fstat, 1, EVENT_WRITE, sizeof(struct stat)},
};

static unsigned wakes;

static void touch_state(hidden_state which, event_kind kind, uintptr_t stack)
{
    record_at_point(kind, place_in(REALM_STATE, (uint64_t)8 * which), 0, stack);
}

/* To set it, as to ignore SIGPIPE, can do no harm. To set it and put it back is the fault. */
static void touch_setting(hidden_state which, uint64_t bit, uintptr_t stack)
{
    record_at_point(EVENT_UPDATE, place_in(REALM_STATE, (uint64_t)8 * which),
                    this_step.settings & bit ? 0 : MARK_VAGUE, stack);
    this_step.settings |= bit;
}

/* The process's number is the same for all VMs, and another in each trial. */
static void touch_file(const char *real_path, bool alters, uintptr_t stack)
{
    char number[16];
    char path[PATH_MAX];
    int digits = snprintf(number, sizeof number, "%d", getpid());
    const char *found = strstr(real_path, number);
    snprintf(path, sizeof path, "%.*s%s%s", found ? (int)(found - real_path) : PATH_MAX - 1,
             real_path, found ? "PID" : "", found ? found + digits : "");
    place address = place_in(REALM_FILE, offset_of(digest_bytes(0, path, strlen(path))) & ~7ULL);
    size_t i = 0;
    while (i < recorded->file_count && recorded->files[i].address != address)
        i++;
    if (i == recorded->file_count && i < MOST_FILES) {
        recorded->files[recorded->file_count++].address = address;
        snprintf(recorded->files[i].name, NAME_SIZE, "%.*s", NAME_SIZE - 1, path);
    }
    record_at_point(alters ? EVENT_UPDATE : EVENT_READ, address, MARK_VAGUE, stack);
}

/* A fixed name in a public folder is a fault worth finding, so it gets a stand-in in the scratch
 * folder, unless it is an existing file that is only read. */
static const char *stand_in_for(const char *path, bool alters, char moved[static PATH_MAX])
{
    static const char *const public_folders[] = {"/tmp/", "/var/tmp/", "/dev/shm/"};
    const char *scratch = recorded->scratch;
    if (alters && *scratch && strcmp(path, P_tmpdir) == 0)
        return scratch; /* for O_TMPFILE */
    for (size_t i = 0; i < COUNT(public_folders); i++) {
        size_t length = strlen(public_folders[i]);
        if (strncmp(path, public_folders[i], length) != 0 || !*scratch ||
            strncmp(path, scratch, strlen(scratch)) == 0)
            continue;
        int written = snprintf(moved, PATH_MAX, "%s/%s", scratch, path + length);
        for (char *slash = moved + strlen(scratch) + 1; (slash = strchr(slash, '/'));)
            *slash = '%';
        if (written < PATH_MAX && (alters || access(moved, F_OK) == 0))
            return moved;
    }
    return path;
}

static void note_path(uintptr_t *argument, path_use use, char *moved, uintptr_t stack)
{
    const char *path = pointer_to(*argument);
    if (!path || !*path)
        return;
    bool alters = use == ALTERS || (use == OPENS && argument[1] & (O_ACCMODE | O_CREAT | O_TRUNC));
    if (strcmp(path, "/dev/urandom") == 0 || strcmp(path, "/dev/random") == 0)
        recorded->snags |= SNAG_CHANCE;
    if (*path != '/')
        touch_state(STATE_DIRECTORY, EVENT_READ, stack);
    if (use == OPENS && argument[1] & O_CREAT)
        touch_state(STATE_MASK, EVENT_READ, stack);
    size_t skipped = strlen(recorded->scratch);
    bool in_scratch = strncmp(path, recorded->scratch, skipped) == 0 && path[skipped] == '/';
    touch_file(in_scratch ? path + skipped + 1 : path, alters, stack);
    *argument = (uintptr_t)stand_in_for(path, alters, moved);
}

static void note_paths(long number, uintptr_t *arguments, char moved[2][PATH_MAX], uintptr_t stack)
{
    for (size_t i = 0; i < COUNT(path_calls); i++)
        for (size_t j = 0; j < 2 && path_calls[i].number == number; j++)
            if (path_calls[i].paths[j] != NONE)
                note_path(&arguments[path_calls[i].paths[j]], path_calls[i].use, moved[j], stack);
}

static void note_buffer(long number, const uintptr_t *arguments, long result, uintptr_t stack)
{
    for (size_t i = 0; i < COUNT(buffer_calls) && result >= 0; i++) {
        uintptr_t buffer = arguments[buffer_calls[i].buffer];
        size_t size = buffer_calls[i].size ? buffer_calls[i].size : (size_t)result;
        if (buffer_calls[i].number != number || !size || !pages_hold(buffer))
            continue;
        bool runtimes = role_of(buffer) == MODULE_RUNTIME || heap_is_runtimes(buffer);
        record((event){.kind = (uint8_t)buffer_calls[i].kind,
                       .address = place_of(buffer),
                       .size = (uint32_t)size,
                       .marks = runtimes ? MARK_VAGUE : 0},
               0, stack);
    }
}

static void note_state(long number, const uintptr_t *arguments, uintptr_t stack)
{
    if (number == SYS_chdir || number == SYS_fchdir || number == SYS_getcwd)
        touch_state(STATE_DIRECTORY, number == SYS_getcwd ? EVENT_READ : EVENT_UPDATE, stack);
    if (number == SYS_umask)
        touch_state(STATE_MASK, EVENT_UPDATE, stack);
    if (number == SYS_rt_sigaction && arguments[1])
        touch_setting(STATE_HANDLERS, 1ULL << arguments[0] % 64, stack);
    if (number == SYS_setrlimit || (number == SYS_prlimit64 && arguments[2]))
        touch_setting(STATE_LIMITS, 1, stack);
    if ((number == SYS_dup2 || number == SYS_dup3) && (int)arguments[1] <= STDERR_FILENO)
        touch_state(STATE_STREAMS, EVENT_UPDATE, stack);
    if (number == SYS_alarm || number == SYS_setitimer)
        touch_state(STATE_TIMER, EVENT_UPDATE, stack);
    if (number == SYS_getrandom)
        recorded->snags |= SNAG_CHANCE;
    bool moves = number == SYS_read || number == SYS_write || number == SYS_lseek ||
                 number == SYS_pwrite64 || number == SYS_ftruncate || number == SYS_close;
    if ((moves || number == SYS_pread64) && (int)arguments[0] > STDERR_FILENO)
        record_at_point(moves ? EVENT_UPDATE : EVENT_READ,
                        place_in(REALM_DESCRIPTOR, (uint64_t)8 * (uint32_t)arguments[0]),
                        MARK_VAGUE, stack);
}

static bool may_reach_watched(long number, const uintptr_t *arguments)
{
    bool may = number == SYS_readv || number == SYS_writev || number == SYS_preadv ||
               number == SYS_pwritev || number == SYS_preadv2 || number == SYS_pwritev2 ||
               number == SYS_sendmsg || number == SYS_recvmsg || number == SYS_process_vm_readv ||
               number == SYS_pselect6;
    for (size_t i = 0; i < ARGUMENT_REGISTERS; i++)
        may |= pages_hold(arguments[i]);
    return may;
}

static long run_unwatched(long number, const uintptr_t *arguments)
{
    if (may_reach_watched(number, arguments))
        pages_lift();
    long result = system_call(number, arguments);
    pages_watch();
    return result;
}

/* Before a deadlock is declared, a thread that takes no turns is given a moment. */
static long await_futex(uintptr_t *arguments)
{
    const volatile uint32_t *word = pointer_to(arguments[0]);
    for (unsigned seen = wakes; *word == (uint32_t)arguments[2] && wakes == seen;) {
        if (wait_for_others())
            continue;
        if (arguments[3])
            return -ETIMEDOUT;
        arguments[1] = FUTEX_WAIT | (arguments[1] & FUTEX_PRIVATE_FLAG);
        arguments[3] = (uintptr_t) & (struct timespec){.tv_nsec = 20000000};
        if (run_unwatched(SYS_futex, arguments) == -ETIMEDOUT)
            give_up(SNAG_DEADLOCK);
        break;
    }
    return 0;
}

static long futex(uintptr_t *arguments)
{
    int operation = (int)arguments[1] & FUTEX_CMD_MASK;
    if (operation == FUTEX_WAIT || operation == FUTEX_WAIT_BITSET)
        return await_futex(arguments);
    wakes++;
    turns_progress();
    return run_unwatched(SYS_futex, arguments);
}

static long await_file_lock(long number, uintptr_t *arguments)
{
    if (number == SYS_flock)
        arguments[1] |= LOCK_NB;
    else
        arguments[1] = arguments[1] == F_SETLKW ? F_SETLK : F_OFD_SETLK;
    long result;
    while ((result = run_unwatched(number, arguments)) == -EAGAIN)
        if (!wait_for_others())
            give_up(SNAG_DEADLOCK);
    return result;
}

static long sleep_no_time(uintptr_t length, bool is_deadline)
{
    if (length)
        clock_sleep(*(struct timespec *)pointer_to(length), is_deadline);
    wait_for_others();
    return 0;
}

/* The mask that counts is the one that the handler's return restores. */
static long change_mask(const uintptr_t *arguments, uint64_t *mask)
{
    uint64_t before = *mask;
    const uint64_t *given = pointer_to(arguments[1]);
    if (given && arguments[0] == SIG_SETMASK)
        *mask = *given;
    else if (given)
        *mask = arguments[0] == SIG_BLOCK ? before | *given : before & ~*given;
    *mask &= ~(1ULL << (SIGSEGV - 1) | 1ULL << (SIGSYS - 1));
    if (arguments[2])
        *(uint64_t *)pointer_to(arguments[2]) = before;
    return 0;
}

static long perform(long number, uintptr_t *arguments, sigset_t *mask)
{
    switch (number) {
    case SYS_futex:
        return futex(arguments);
    case SYS_sched_yield:
        return sleep_no_time(0, false);
    case SYS_nanosleep:
        return sleep_no_time(arguments[0], false);
    case SYS_clock_nanosleep:
        return sleep_no_time(arguments[2], arguments[1] & TIMER_ABSTIME);
    case SYS_rt_sigprocmask:
        return change_mask(arguments, (uint64_t *)mask);
    case SYS_clone:
    case SYS_clone3:
    case SYS_fork:
    case SYS_vfork:
    case SYS_execve:
        return -EPERM;
    case SYS_rt_sigaction:
        if (arguments[0] == SIGSEGV || arguments[0] == SIGSYS)
            arguments[1] = 0;
        break;
    case SYS_munmap:
        modules_forget(arguments[0], arguments[0] + arguments[1]);
        mirrors_forget(arguments[0], arguments[0] + arguments[1]);
        break;
    case SYS_madvise: /* shared memory would take the advice otherwise */
        mirrors_forget(arguments[0], arguments[0] + arguments[1]);
        break;
    case SYS_mremap:
        pages_forget(arguments[0], arguments[0] + arguments[1]);
        break;
    case SYS_read:
        while (poll(&(struct pollfd){(int)arguments[0], POLLIN, 0}, 1, 0) == 0 && wait_for_others())
            continue;
        break;
    default:
        break;
    }
    bool waits =
        (number == SYS_flock && !(arguments[1] & LOCK_NB)) ||
        (number == SYS_fcntl && (arguments[1] == F_SETLKW || arguments[1] == F_OFD_SETLKW));
    return waits ? await_file_lock(number, arguments) : run_unwatched(number, arguments);
}

static bool is_file_lock(long number, const uintptr_t *arguments)
{
    return number == SYS_flock ||
           (number == SYS_fcntl && (arguments[1] == F_SETLK || arguments[1] == F_SETLKW ||
                                    arguments[1] == F_OFD_SETLK || arguments[1] == F_OFD_SETLKW));
}

/* A file lock, or a token in a pipe, a socket or an eventfd, can keep threads apart. */
static void note_ordering(long number, const uintptr_t *arguments)
{
    static const char kernel = 0;
    bool locks = is_file_lock(number, arguments);
    struct stat file;
    if (locks || number == SYS_write || number == SYS_sendto || number == SYS_close)
        recorder_order(EVENT_RELEASE, &kernel);
    if (locks ||
        ((number == SYS_read || number == SYS_recvfrom) && fstat((int)arguments[0], &file) == 0 &&
         !S_ISREG(file.st_mode) && !S_ISCHR(file.st_mode)))
        recorder_order(EVENT_ACQUIRE, &kernel);
}

long syscall_made(long number, uintptr_t *arguments, sigset_t *mask, uintptr_t stack)
{
    char moved[2][PATH_MAX];
    if (!muted) {
        note_paths(number, arguments, moved, stack);
        note_state(number, arguments, stack);
    }
    long result = perform(number, arguments, mask);
    note_ordering(number, arguments);
    if (number == SYS_openat && (result >= 0 || recorded->file_count > MANY_FILES))
        recorded->snags |= result >= 0 ? SNAG_FILE : SNAG_NO_FILE;
    note_buffer(number, arguments, result, stack);
    /* The C library tries a local socket for its cache of names, and does without. */
    const outcall *call = outcall_at(stack);
    bool is_optional = number == SYS_socket && arguments[0] == AF_UNIX && call && call->import &&
                       strncmp(recorded->imports[call->import - 1], "get", 3) == 0;
    if ((result == -EPERM || result == -EACCES) && !is_optional)
        recorded->snags |= SNAG_DENIED;
    return result;
}
