/* Which worker ended the process. Where nothing gets to run, as after _exit or a stack overflow,
 * the supervisor can only list the calls that were in progress. */
#include "stress/count.h"
#include "stress/driver/worker.h"

#include <signal.h>
#include <stdlib.h>

static struct sigaction previous[NSIG];

static void own_up(void)
{
    worker_record *nobody = NULL;
    if (this_worker)
        atomic_compare_exchange_strong(&this_worker->run->shared->culprit, &nobody,
                                       this_worker->record);
}

/* A fault happens again on return, and so reaches a sanitizer or a core file as it was. */
static void on_fatal_signal(int number, siginfo_t *info, void *context)
{
    (void)context;
    own_up();
    sigaction(number, &previous[number], NULL);
    if (info->si_code <= SI_USER || number == SIGTRAP)
        raise(number);
}

void watch_for_culprits(void)
{
    static const int fatal[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP};
    struct sigaction action = {.sa_sigaction = on_fatal_signal,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK};
    for (size_t i = 0; i < COUNT(fatal); i++)
        sigaction(fatal[i], &action, &previous[fatal[i]]);
    atexit(own_up);
}
