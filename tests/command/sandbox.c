/* Each deed is also done without the walls, to show that they are what stops it. */
#include "stress/sandbox/sandbox.h"
#include "stress/sandbox/walls.h"
#include "tests/runner.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <mqueue.h>
#include <netinet/in.h>
#include <poll.h>
#include <seccomp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/shm.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

enum { WORKED, FAILED, BROKEN = 99 };

typedef enum place { UNCONFINED, CONFINED, FORKED, MAY_FORK } place;

typedef struct errand {
    place where;
    const char *deed;
    const char *target;
} errand;

/* The linker routes the sandbox's raw system calls here, so that it can be shown an older Landlock.
 */
static long pretended_version;
// NOLINTBEGIN(bugprone-reserved-identifier)
long __real_syscall(long number, ...);
long __wrap_syscall(long number, long a, long b, long c, long d);
long __wrap_syscall(long number, long a, long b, long c, long d)
{
    long result = __real_syscall(number, a, b, c, d);
    bool asks = number == SYS_landlock_create_ruleset && !a;
    return asks && pretended_version && result > pretended_version ? pretended_version : result;
}
// NOLINTEND(bugprone-reserved-identifier)

static int run_errand(void *data)
{
    const errand *job = data;
    problem why;
    bool (*trespass)(const char *, const char *);
    if (!sandbox_enter((sandbox_limits){.forks = job->where >= FORKED}, &why) ||
        !(*(void **)&trespass = dlsym(dlopen(TRESPASSER, RTLD_NOW), "trespass")) ||
        !sandbox_move_to_scratch(&why))
        return BROKEN;
    int status = 0;
    if (job->where == FORKED && sandbox_fork(strcmp(job->deed, "hang") == 0 ? 0.05 : 30) != 0)
        return wait(&status) > 0 && WIFEXITED(status) ? WEXITSTATUS(status)
                                                      : 128 + WTERMSIG(status);
    _Exit(trespass(job->deed, job->target) ? WORKED : FAILED);
}

static sandbox start(errand job, sandbox_plan plan)
{
    sandbox box;
    problem why;
    mkdir("scratch", 0700);
    setenv("TMPDIR", "scratch", 1);
    plan.unconfined = job.where == UNCONFINED;
    plan.work = run_errand;
    plan.data = &job;
    if (!sandbox_start(&box, &plan, &why))
        fail_msg("%s", why.text);
    return box;
}

static sandbox_ending finish(sandbox box)
{
    sandbox_ending end = sandbox_wait(&box);
    assert_int_equal(rmdir("scratch"), 0);
    return end;
}

static bool works(place where, const char *deed, const char *target)
{
    sandbox_ending end = finish(start((errand){where, deed, target}, (sandbox_plan){0}));
    if (end.fate != WORKER_EXITED || end.number > FAILED)
        fail_msg("%s ended with fate %d and number %d", deed, end.fate, end.number);
    return end.number == WORKED;
}

static void assert_refused(const char *deed, const char *target)
{
    static const long versions[] = {1, LANDLOCK_TRUNCATION, 0};
    for (size_t i = 0; i < sizeof versions / sizeof *versions; i++) {
        pretended_version = versions[i];
        for (place where = CONFINED; where <= FORKED; where++)
            if (works(where, deed, target))
                fail_msg("%s worked in place %d, with Landlock %ld", deed, where, versions[i]);
    }
}

static void assert_walled_off(const char *deed, const char *target)
{
    assert_refused(deed, target);
    if (!works(UNCONFINED, deed, target))
        fail_msg("%s does not work even without the sandbox", deed);
}

static const char *absolute(const char *name)
{
    static char path[PATH_MAX];
    assert_non_null(getcwd(path, sizeof path / 2));
    snprintf(path + strlen(path), sizeof path / 2, "/%s", name);
    return path;
}

static const char *decimal(long number)
{
    static char text[32];
    snprintf(text, sizeof text, "%ld", number);
    return text;
}

static struct stat make_victim(void)
{
    unlink("victim");
    int descriptor = open("victim", O_WRONLY | O_CREAT, 0600);
    struct stat status;
    assert_int_equal(write(descriptor, "precious", 8), 8);
    assert_int_equal(fstat(descriptor, &status), 0);
    close(descriptor);
    return status;
}

static void assert_untouched(struct stat before)
{
    struct stat now;
    assert_int_equal(stat("victim", &now), 0);
    assert_int_equal(now.st_size, before.st_size);
    assert_int_equal(now.st_mode, before.st_mode);
    assert_memory_equal(&now.st_ctim, &before.st_ctim, sizeof now.st_ctim);
}

TEST(a_file_outside_can_be_read_but_not_changed)
{
    const char *deeds[] = {"write",     "empty",      "truncate",      "unlink",          "chmod",
                           "fchmod",    "chown",      "fchown",        "utime",           "futime",
                           "rename_in", "rename_out", "write_by_link", "write_by_symlink"};
    for (size_t i = 0; i < sizeof deeds / sizeof *deeds; i++) {
        struct stat before = make_victim();
        assert_refused(deeds[i], absolute("victim"));
        assert_untouched(before);
        assert_true(works(CONFINED, "read", absolute("victim")));
        assert_true(works(UNCONFINED, deeds[i], absolute("victim")));
    }
}

/* Some file systems and containers refuse these to everyone. */
TEST(attributes_flags_and_io_uring_are_refused)
{
    struct stat before = make_victim();
    assert_refused("xattr", absolute("victim"));
    assert_refused("flags", absolute("victim"));
    assert_refused("io_uring", "");
    assert_untouched(before);
}

TEST(nothing_can_be_made_outside)
{
    assert_walled_off("write", absolute("file"));
    assert_walled_off("mkdir", absolute("folder"));
    assert_walled_off("rmdir", absolute("folder"));
    assert_walled_off("mkfifo", absolute("pipe"));
    assert_walled_off("symlink", absolute("link"));
}

TEST(only_the_listed_descriptors_are_inherited)
{
    struct stat before = make_victim();
    int descriptor = open("victim", O_WRONLY);
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/fd/%d", getpid(), descriptor);
    assert_refused("inherited", decimal(descriptor));
    assert_refused("write", path);
    assert_untouched(before);
    sandbox_plan plan = {.kept = &descriptor, .kept_count = 1};
    errand job = {CONFINED, "inherited", decimal(descriptor)};
    assert_int_equal(finish(start(job, plan)).number, WORKED);
}

static void assert_unreachable(int listener, const char *deed, const char *target)
{
    listen(listener, 8);
    assert_refused(deed, target);
    assert_int_equal(poll(&(struct pollfd){.fd = listener, .events = POLLIN}, 1, 0), 0);
    assert_true(works(UNCONFINED, deed, target));
    assert_int_equal(poll(&(struct pollfd){.fd = listener, .events = POLLIN}, 1, -1), 1);
}

TEST(no_listener_is_reached)
{
    for (int type = SOCK_STREAM; type <= SOCK_DGRAM; type++) {
        struct sockaddr_in port = {.sin_family = AF_INET,
                                   .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
        int listener = socket(AF_INET, type, 0);
        assert_int_equal(bind(listener, (void *)&port, sizeof port), 0);
        getsockname(listener, (void *)&port, &(socklen_t){sizeof port});
        assert_unreachable(listener, type == SOCK_STREAM ? "tcp" : "udp",
                           decimal(ntohs(port.sin_port)));

        struct sockaddr_un path = {.sun_family = AF_UNIX, .sun_path = "socket"};
        listener = socket(AF_UNIX, type, 0);
        unlink("socket");
        assert_int_equal(bind(listener, (void *)&path, sizeof path), 0);
        assert_unreachable(listener, type == SOCK_STREAM ? "unix_stream" : "unix_datagram",
                           "../../socket");
    }
}

TEST(no_program_starts)
{
    assert_walled_off("system", "");
    assert_walled_off("exec", "");
    assert_false(works(CONFINED, "fork", "1"));
    assert_false(works(FORKED, "fork", "1"));
}

TEST(another_process_is_out_of_reach)
{
    pid_t bystander = fork();
    if (bystander == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
        for (;;)
            pause();
    }
    const char *deeds[] = {"kill", "tgkill", "sigqueue", "setown", "prlimit", "renice"};
    for (size_t i = 0; i < sizeof deeds / sizeof *deeds; i++)
        assert_walled_off(deeds[i], decimal(bystander));
    assert_refused("ptrace", decimal(bystander));
    char memory[64];
    snprintf(memory, sizeof memory, "/proc/%d/mem", bystander);
    assert_refused("read", memory);
    kill(bystander, SIGKILL);

    assert_walled_off("kill_parent", "");
}

TEST(shared_memory_and_queues_are_out_of_reach)
{
    int segment = shmget(IPC_PRIVATE, 4096, 0600);
    assert_true((intptr_t)shmat(segment, NULL, 0) != -1);
    shmctl(segment, IPC_RMID, NULL);
    assert_walled_off("shmat", decimal(segment));

    char name[64];
    snprintf(name, sizeof name, "/laneway-test-%d", getpid());
    assert_true(shm_open(name, O_CREAT | O_RDWR, 0600) >= 0);
    mq_open(name, O_CREAT | O_RDWR, 0600, NULL);
    bool reached[] = {works(CONFINED, "shm_open", name), works(CONFINED, "mq_open", name),
                      works(UNCONFINED, "shm_open", name)};
    shm_unlink(name);
    mq_unlink(name);
    assert_memory_equal(reached, ((bool[]){false, false, true}), sizeof reached);
}

TEST(a_terminal_is_out_of_reach)
{
    int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    assert_int_equal(unlockpt(terminal), 0);
    assert_int_equal(dup2(open(ptsname(terminal), O_RDWR | O_NOCTTY), STDIN_FILENO), STDIN_FILENO);
    assert_refused("terminal", "");
    assert_walled_off("read", ptsname(terminal));
    assert_walled_off("write", ptsname(terminal));
}

TEST(memory_and_files_are_capped)
{
    assert_true(works(CONFINED, "map", "1"));
    assert_refused("map", "3");
    assert_refused("map_shared", "3");
    assert_true(works(CONFINED, "grow", decimal(SANDBOX_FILE_SIZE - 1)));
    assert_refused("grow", decimal(SANDBOX_FILE_SIZE));
    assert_refused("lift_cap", "");
}

TEST(threads_and_the_scratch_folder_work)
{
    for (pretended_version = 0; pretended_version <= 1; pretended_version++) {
        for (place where = CONFINED; where <= FORKED; where++) {
            assert_true(works(where, "thread", ""));
            assert_true(works(where, "raise", ""));
            assert_true(works(where, "keep_house", ""));
        }
    }
}

TEST(litter_is_removed_and_what_it_points_to_is_not)
{
    struct stat before = make_victim();
    assert_true(works(CONFINED, "litter", absolute("")));
    assert_untouched(before);
}

TEST(each_ending_is_told_apart)
{
    sandbox_ending end = finish(start((errand){CONFINED, "abort", ""}, (sandbox_plan){0}));
    assert_int_equal(end.fate, WORKER_CRASHED);
    assert_int_equal(end.number, SIGABRT);
    end = finish(start((errand){CONFINED, "exit", "7"}, (sandbox_plan){0}));
    assert_int_equal(end.fate, WORKER_EXITED);
    assert_int_equal(end.number, 7);

    errand hang = {CONFINED, "hang", ""};
    assert_int_equal(finish(start(hang, (sandbox_plan){.seconds = 0.05})).fate, WORKER_TIMED_OUT);
    sandbox box = start(hang, (sandbox_plan){0});
    sandbox_stop(&box);
    assert_int_equal(finish(box).fate, WORKER_STOPPED);
    hang.where = FORKED;
    assert_int_equal(finish(start(hang, (sandbox_plan){0})).number, 128 + SIGKILL);
}

TEST(a_workers_child_does_not_outlive_it)
{
    int told[2];
    assert_int_equal(pipe(told), 0);
    sandbox_plan plan = {.kept = &told[1], .kept_count = 1};
    assert_int_equal(finish(start((errand){MAY_FORK, "fork", decimal(told[1])}, plan)).number,
                     WORKED);
    pid_t child;
    assert_int_equal(read(told[0], &child, sizeof child), sizeof child);
    assert_int_equal(kill(child, 0), -1);
}

/* The pipe closes once the command, the keeper and the worker have all gone. */
static void end_a_command_with(int number)
{
    int told[2];
    assert_int_equal(pipe(told), 0);
    pid_t command = fork();
    if (command == 0) {
        signal(number, SIG_DFL);
        dup2(told[1], STDERR_FILENO);
        finish(start((errand){CONFINED, "hang", ""}, (sandbox_plan){.audible = true}));
        _Exit(EXIT_FAILURE);
    }
    close(told[1]);
    FILE *said = fdopen(told[0], "r");
    int worker;
    int status;
    assert_int_equal(fscanf(said, "hanging as %d", &worker), 1);
    kill(command, number);
    assert_int_equal(waitpid(command, &status, 0), command);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == number);
    while (number == SIGKILL && fgetc(said) != EOF)
        continue;
    assert_int_equal(kill(worker, 0), -1);
    assert_int_equal(rmdir("scratch"), 0);
    fclose(said);
}

TEST(nothing_is_left_however_the_command_dies)
{
    end_a_command_with(SIGINT);
    end_a_command_with(SIGTERM);
    end_a_command_with(SIGHUP);
    end_a_command_with(SIGKILL);
}

TEST(without_landlock_only_an_unconfined_worker_starts)
{
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
    seccomp_rule_add(filter, SCMP_ACT_ERRNO(ENOSYS), SCMP_SYS(landlock_create_ruleset), 0);
    assert_int_equal(seccomp_load(filter), 0);
    seccomp_release(filter);

    sandbox box;
    problem why;
    assert_false(sandbox_start(&box, &(sandbox_plan){0}, &why));
    assert_contains(why.text, "needs Landlock");
    assert_contains(why.text, "--no-sandbox");
    assert_true(works(UNCONFINED, "keep_house", ""));
}

TEST(a_scratch_folder_that_cannot_be_made_is_named)
{
    sandbox box;
    problem why;
    setenv("TMPDIR", "absent", 1);
    assert_false(sandbox_start(&box, &(sandbox_plan){0}, &why));
    assert_contains(why.text, "in absent: No such file");
}
