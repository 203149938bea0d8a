/* The lane against a plugin with a real data race. */
#include "tests/fixture/fixture.h"

#include <pthread.h>
#include <sched.h>
#include <sys/wait.h>
#include <unistd.h>

enum { THREADS = 8, ROUNDS = 5000 };

static pthread_barrier_t start;

static void run_threads(void (*function)(void *argument), unsigned count)
{
    struct task *tasks[THREADS];
    pthread_barrier_init(&start, NULL, count);
    for (unsigned i = 0; i < count; i++)
        tasks[i] = start_task(function, NULL);
    for (unsigned i = 0; i < count; i++)
        finish_task(tasks[i]);
    pthread_barrier_destroy(&start);
}

/* Counts twice a round: once in a procedure and once in a finaliser. */
static void count_in_new_vm(int rounds)
{
    lw_vm *vm = new_vm();
    load(vm, PLUGIN("racy"));
    lw_proc *next = find(vm, "racy.next");
    lw_proc *token = find(vm, "racy.token");
    lw_value *result = lw_value_create(vm);
    for (int i = 0; i < rounds; i++) {
        assert_ok(lw_call(next, 0, NULL, result));
        assert_ok(lw_call(token, 0, NULL, result));
    }
    lw_vm_destroy(vm);
}

static void count_in_one_vm(RXPA_UNUSED void *argument)
{
    pthread_barrier_wait(&start);
    count_in_new_vm(ROUNDS);
}

static void count_in_short_lived_vms(RXPA_UNUSED void *argument)
{
    pthread_barrier_wait(&start);
    for (int i = 0; i < ROUNDS / 50; i++)
        count_in_new_vm(50);
}

static void assert_no_update_is_lost(void (*function)(void *argument))
{
    run_threads(function, THREADS);
    load(main_vm(), PLUGIN("racy"));
    assert_int_equal(call_for_int(main_vm(), "racy.next"), 2 * THREADS * ROUNDS + 1);
}

TEST(eight_vms_lose_no_update)
{
    assert_no_update_is_lost(count_in_one_vm);
}

TEST(vms_that_come_and_go_lose_no_update)
{
    assert_no_update_is_lost(count_in_short_lived_vms);
}

/* The turns are relaxed, so only the library can order one thread's call before the other's. A
 * second barrier would too: ThreadSanitizer does not tell a barrier's rounds apart. */
static atomic_int turn;

static void await_turn(int awaited)
{
    while (atomic_load_explicit(&turn, memory_order_relaxed) != awaited)
        sched_yield();
}

static void count_in_turn(RXPA_UNUSED void *argument)
{
    static atomic_int arrivals;
    int own_turn = arrivals++;
    lw_vm *vm = new_vm();
    load(vm, PLUGIN("racy"));
    lw_proc *next = find(vm, "racy.next");
    pthread_barrier_wait(&start);
    await_turn(own_turn);
    assert_ok(lw_call(next, 0, NULL, NULL));
    atomic_fetch_add_explicit(&turn, 1, memory_order_relaxed);
    await_turn(2);
    lw_vm_destroy(vm);
}

static char *thread_sanitizer_report(const char *policy)
{
    if (!strstr(SANITIZERS, "thread"))
        skip();
    pid_t child = fork();
    if (child == 0) {
        setenv("LANEWAY_POLICY", policy, 1);
        assert_non_null(freopen("report", "w", stderr));
        run_threads(count_in_turn, 2);
        fputs("finished", stderr);
        fflush(stderr);
        _exit(0);
    }
    assert_int_equal(waitpid(child, NULL, 0), child);
    return read_file("report", NULL);
}

TEST(thread_sanitizer_is_silent_under_the_lane)
{
    char *report = thread_sanitizer_report("racy=legacy");
    assert_string_equal(report, "finished");
    free(report);
}

TEST(thread_sanitizer_reports_the_same_plugin_forced_to_be_reentrant)
{
    char *report = thread_sanitizer_report("racy=reentrant");
    assert_contains(report, "ThreadSanitizer: data race");
    assert_contains(report, "racy.rxplugin");
    free(report);
}
