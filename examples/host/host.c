/* A host that calls a legacy plugin from several threads. Each thread has a VM of its own, and the
 * host takes no lock: Laneway keeps the calls apart.
 *
 *     host slug.rxplugin 'First Title' 'Second, Longer Title' ...
 */
#include <laneway/laneway.h>

#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct job {
    const char *plugin;
    const char *title;
    pthread_t thread;
    bool done;
} job;

static bool print_slug(lw_vm *vm, const job *work)
{
    if (lw_load(vm, work->plugin, NULL, NULL) != LW_OK)
        return false;
    lw_proc *make = lw_find(vm, "slug.make");
    lw_value *title = lw_value_create(vm);
    lw_value *slug = lw_value_create(vm);
    if (!make || !slug || lw_set_string(title, work->title) != LW_OK ||
        lw_call(make, 1, &title, slug) != LW_OK)
        return false;
    puts(lw_get_string(slug));
    return true;
}

static void *run(void *argument)
{
    job *work = argument;
    lw_vm *vm;
    lw_status status = lw_vm_create(NULL, &vm);
    if (status != LW_OK) {
        fprintf(stderr, "host: %s\n", lw_status_text(status));
        return NULL;
    }
    work->done = print_slug(vm, work);
    if (!work->done)
        fprintf(stderr, "host: %s\n", lw_vm_error(vm));
    lw_vm_destroy(vm); /* with its values */
    return NULL;
}

int main(int argc, char **argv)
{
    enum { MOST_JOBS = 64 };
    int count = argc - 2;
    if (count < 1 || count > MOST_JOBS) {
        fprintf(stderr, "usage: host slug.rxplugin TITLE... (up to %d)\n", MOST_JOBS);
        return EXIT_FAILURE;
    }

    job jobs[MOST_JOBS];
    int started = 0;
    for (; started < count; started++) {
        jobs[started] = (job){.plugin = argv[1], .title = argv[2 + started]};
        if (pthread_create(&jobs[started].thread, NULL, run, &jobs[started]) != 0) {
            fputs("host: cannot start a thread\n", stderr);
            break;
        }
    }

    int done = 0;
    for (int i = 0; i < started; i++) {
        pthread_join(jobs[i].thread, NULL);
        done += jobs[i].done;
    }
    return done == count ? EXIT_SUCCESS : EXIT_FAILURE;
}
