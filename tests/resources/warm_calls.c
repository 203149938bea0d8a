/* A warm call with scalars or short strings uses neither the heap nor the kernel. */
#include "tests/fixture/fixture.h"
#include "tests/resources/heap.h"

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum cost { FREE, ALLOCATES, CALLS_KERNEL, OTHER_FAILURE };

static void exit_for_system_call(RXPA_UNUSED int signal_number)
{
    _exit(CALLS_KERNEL);
}

static void trap_all_system_calls_but_exit(void)
{
    struct sock_filter filter[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_exit_group, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRAP),
    };
    struct sock_fprog program = {COUNT(filter), filter};
    signal(SIGSYS, exit_for_system_call);
    assert_int_equal(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), 0);
    assert_int_equal(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program), 0);
}

static void call_often(lw_proc *proc, size_t argc, lw_value **argv, lw_value *result)
{
    for (int i = 0; i < 20000; i++)
        if (lw_call(proc, argc, argv, result) != LW_OK)
            _exit(OTHER_FAILURE);
}

static enum cost cost_of(enum mock_kind kind, rxpa_libfunc function, size_t argc)
{
    skip_if(EMULATED, "qemu-user refuses seccomp filters");
    pid_t child = fork();
    if (child == 0) {
        lw_proc *proc = mock_procedure(kind, function, "a=.int,b='default'");
        lw_value *arguments[] = {number(1), string("a short string")};
        lw_value *result = blank();
        call_often(proc, argc, arguments, result);
        size_t requests = heap.requests;
        trap_all_system_calls_but_exit();
        call_often(proc, argc, arguments, result);
        _exit(heap.requests == requests ? FREE : ALLOCATES);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    return WIFEXITED(status) ? (enum cost)WEXITSTATUS(status) : OTHER_FAILURE;
}

PROCEDURE(echo)
{
    RETURNINT(GETINT(ARG0));
    RETURNFLOAT(GETFLOAT(ARG0));
    RETURNSTR(GETSTRING(ARG1));
    RESETSIGNAL
}

TEST(a_legacy_call_is_free)
{
    assert_int_equal(cost_of(MOCK_UNMARKED, echo, 2), FREE);
}

TEST(a_reentrant_call_is_free)
{
    assert_int_equal(cost_of(MOCK_V1, echo, 2), FREE);
}

TEST(a_session_call_is_free)
{
    assert_int_equal(cost_of(MOCK_V2, echo, 2), FREE);
}

TEST(a_call_that_takes_a_default_is_free)
{
    assert_int_equal(cost_of(MOCK_V1, echo, 1), FREE);
}

PROCEDURE(allocate)
{
    void *volatile block = malloc(1);
    free(block);
}

PROCEDURE(call_kernel)
{
    RETURNINT(getppid());
}

TEST(the_measurement_sees_an_allocation_and_a_system_call)
{
    assert_int_equal(cost_of(MOCK_V1, allocate, 2), ALLOCATES);
    assert_int_equal(cost_of(MOCK_V1, call_kernel, 2), CALLS_KERNEL);
}
