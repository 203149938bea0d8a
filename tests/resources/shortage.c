/* Each allocation of each errand is refused in turn: once alone, and once with all that follow it.
 * Every trial has a process of its own, in which everything is done for the first time. */
#include "tests/fixture/fixture.h"
#include "tests/resources/errands.h"
#include "tests/resources/ledger.h"

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

struct trial {
    errand *run;
    size_t first_refused, last_refused;
    lw_vm *vm;

    lw_status status;
    size_t requests; /* in the errand's first run */
    size_t blocks;   /* left when the VM and its threads have gone */
};

/* The VM moves here, so this thread's first call finds it with no seat and no frames. */
static void run_twice(void *argument)
{
    struct trial *trial = argument;
    if (trial->vm)
        trial->status = trial->run(trial->vm);
    trial->requests = ledger.requests;
    ledger.last_refused = 0;
    assert_int_equal(lw_unwind_mark(), 0);

    if (!trial->vm)
        assert_ok(create_errand_vm(&trial->vm));
    assert_ok(trial->run(trial->vm));
    lw_vm_destroy(trial->vm);
}

static void make_trial(void *argument)
{
    struct trial *trial = argument;
    ledger.first_refused = trial->first_refused;
    ledger.last_refused = trial->last_refused;
    trial->status = create_errand_vm(&trial->vm);
    assert_int_equal(trial->vm != NULL, trial->status == LW_OK);
    finish_task(start_task(run_twice, trial));
}

/* Shows that the lane is free, and leaves every trial with the same number of seats. */
static void use_two_threads(void)
{
    lw_vm_destroy(new_vm());
    vacate_lane(occupy_lane());
}

static struct trial try_refusing(errand *run, size_t first, size_t last)
{
    static struct trial *shared;
    if (!shared)
        shared =
            mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    assert_ptr_not_equal(shared, MAP_FAILED);
    *shared = (struct trial){run, first, last, .vm = NULL};
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        finish_task(start_task(make_trial, shared));
        use_two_threads();
        assert_errands_left_nothing();
        shared->blocks = ledger.blocks;
        exit(EXIT_SUCCESS);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    if (status != 0)
        fail_msg("that was with requests %zu to %zu refused", first, last);
    return *shared;
}

static void check_trial(struct trial trial, struct trial control)
{
    if (trial.requests < trial.first_refused || trial.blocks > control.blocks ||
        (trial.status != LW_OK && trial.status != LW_NO_MEMORY))
        fail_msg("refusing requests %zu to %zu of %zu gave %s, and left %zu blocks against %zu",
                 trial.first_refused, trial.last_refused, trial.requests,
                 lw_status_name(trial.status), trial.blocks, control.blocks);
}

static void refuse_each_allocation(errand *run)
{
    use_ledger();
    prepare_errands();
    lw_lane_current_mode(); /* registers for barriers, which is slow once there are threads */
    struct trial control = try_refusing(run, 0, 0);
    assert_ok(control.status);
    for (size_t request = 1; request <= control.requests; request++) {
        check_trial(try_refusing(run, request, request), control);
        check_trial(try_refusing(run, request, SIZE_MAX), control);
    }
    print_message("%zu allocations\n", control.requests);
}

#define TEST_ERRAND(name)                                                                          \
    TEST(can_come_anywhere_in_##name)                                                              \
    {                                                                                              \
        refuse_each_allocation(name);                                                              \
    }
ERRANDS(TEST_ERRAND)
