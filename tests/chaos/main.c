/* Runs the actors in rounds, watches memory between them, and checks the books at the end. */
#include "tests/chaos/chaos.h"

#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

static const char usage[] =
    "usage: chaos [--soak] [--seed N] [--threads N] [--vms N] [--calls N]\n"
    "--soak stands for 10000 VMs and 1000000000 calls, and checks resident memory too.\n";

enum { ROUNDS = 10, WARM_ROUNDS = 3, KB = 1024 };

/* What may outlive every VM: the lasting images, the statistics, and a caller for each thread. */
enum { KEPT_BY_PROCESS = 48 * KB, KEPT_BY_THREAD = 3 * KB };

static struct {
    uint64_t seed, threads, vms, calls;
    bool soak;
} plan = {1, 64, 256, 1000000, false};

static atomic_size_t library_bytes;

void fail_check(const char *condition, const char *file, int line)
{
    fprintf(stderr, "%s:%d: with seed %" PRIu64 ", this check failed: %s\n", file, line, plan.seed,
            condition);
    abort();
}

static bool read_count(const char *text, uint64_t *count)
{
    char *end;
    errno = 0;
    intmax_t number = strtoimax(text, &end, 10);
    *count = (uint64_t)number;
    return number > 0 && !*end && !errno;
}

static bool read_plan(int argc, char **argv)
{
    static const struct option options[] = {
        {"seed", required_argument, NULL, 0}, {"threads", required_argument, NULL, 0},
        {"vms", required_argument, NULL, 0},  {"calls", required_argument, NULL, 0},
        {"soak", no_argument, NULL, 's'},     {NULL, 0, NULL, 0}};
    uint64_t *counts[] = {&plan.seed, &plan.threads, &plan.vms, &plan.calls};
    for (int index, found; (found = getopt_long(argc, argv, "", options, &index)) != -1;) {
        if (found == 's') {
            plan.soak = true;
            plan.vms = 10000;
            plan.calls = 1000000000;
        } else if (found != 0 || !read_count(optarg, counts[index])) {
            return false;
        }
    }
    return optind == argc && plan.vms >= plan.threads;
}

/* Relaxed, so as to hide no race. */
static void *allocate(void *data, size_t size, size_t alignment)
{
    (void)data;
    void *memory = NULL;
    CHECK(posix_memalign(&memory, alignment < sizeof memory ? sizeof memory : alignment, size) ==
          0);
    atomic_fetch_add_explicit(&library_bytes, malloc_usable_size(memory), memory_order_relaxed);
    return memory;
}

static void release(void *data, void *memory)
{
    (void)data;
    atomic_fetch_sub_explicit(&library_bytes, malloc_usable_size(memory), memory_order_relaxed);
    free(memory);
}

static void *before_wait(void *data)
{
    (void)data;
    CHECK(me->tally[WAITS_BEGUN]++ == me->tally[WAITS_ENDED]);
    return me;
}

static void after_wait(void *data, void *cookie)
{
    (void)data;
    CHECK(cookie == me && ++me->tally[WAITS_ENDED] == me->tally[WAITS_BEGUN]);
}

/* The VMs start with every plugin loaded, so that memory has no good reason to grow. */
static void cast(struct actor *actors, struct machine *machines)
{
    for (size_t i = 0; i < plan.vms; i++) {
        open_machine(&machines[i]);
        for (enum plugin plugin = PLAIN; plugin < LASTING_PLUGINS; plugin++)
            load_plugin(&machines[i], plugin);
    }
    for (size_t i = 0; i < plan.threads; i++) {
        size_t first = i * plan.vms / plan.threads;
        actors[i] = (struct actor){
            .random = roll(UINT32_MAX) << 32 | i,
            .machines = &machines[first],
            .machine_count = (i + 1) * plan.vms / plan.threads - first,
            .refuse_session = PLUGIN_COUNT,
        };
    }
}

static size_t peak_resident_bytes(void)
{
    struct rusage used;
    CHECK(getrusage(RUSAGE_SELF, &used) == 0);
    return (size_t)used.ru_maxrss * KB;
}

/* Which plugins and values the VMs have at a given moment is a matter of chance. */
static bool is_flat(size_t warm, size_t now)
{
    return now <= warm + warm / 16 + (size_t)128 * KB;
}

static void run_rounds(struct actor *actors)
{
    size_t warm_library = 0;
    size_t warm_resident = 0;
    for (uint64_t round = 1; round <= ROUNDS; round++) {
        round_has_deadlines = round % 3 == 1;
        for (size_t i = 0; i < plan.threads; i++) {
            actors[i].quota = plan.calls * round / ROUNDS / plan.threads + 1;
            start_actor(&actors[i]);
        }
        finish_actors(actors, plan.threads);
        lw_set_deadline(0);

        size_t resident = peak_resident_bytes();
        printf("round %2" PRIu64 ": the library holds %zu kB; at most %zu kB resident so far\n",
               round, library_bytes / KB, resident / KB);
        if (round <= WARM_ROUNDS) {
            warm_library = library_bytes;
            warm_resident = resident;
        }
        CHECK(is_flat(warm_library, library_bytes));
        CHECK(!plan.soak || is_flat(warm_resident, resident));
    }
}

static void check_books(const uint64_t *total)
{
#define PRINT(name, text) printf("%12" PRIu64 " %s\n", total[name], text);
    CERTAIN_EVENTS(PRINT)
    LIKELY_EVENTS(PRINT)
    printf("%12zu bytes kept by the library\n", (size_t)library_bytes);

#define CHECK_HAPPENED(name, text) CHECK(total[name] > 0);
    CERTAIN_EVENTS(CHECK_HAPPENED)
    CHECK(lane_total == total[LANE_WRITES]);
    CHECK(total[SESSION_WRITES_KEPT] == total[SESSION_WRITES]);
    CHECK(total[SESSIONS_DESTROYED] == total[SESSIONS_MADE]);
    CHECK(total[EXITS] == total[ENTRIES]);
    CHECK(total[FINALISED] == total[PARCELS] && total[CHORES] == total[PARCELS]);
    CHECK(total[WAITS_ENDED] == total[WAITS_BEGUN]);
    CHECK(library_bytes <= KEPT_BY_PROCESS + KEPT_BY_THREAD * plan.threads);
}

int main(int argc, char **argv)
{
    if (!read_plan(argc, argv)) {
        fputs(usage, stderr);
        return 2;
    }
    static const lw_wait_hooks hooks = {.before = before_wait, .after = after_wait};
    CHECK(lw_use_allocator(&(lw_allocator){.allocate = allocate, .release = release}) == LW_OK);
    CHECK(lw_set_wait_hooks(&hooks) == LW_OK);
    setvbuf(stdout, NULL, _IOLBF, 0);

    static struct actor director = {.refuse_session = PLUGIN_COUNT};
    director.random = plan.seed;
    me = &director;
    struct actor *actors = calloc(plan.threads, sizeof *actors);
    struct machine *machines = calloc(plan.vms, sizeof *machines);
    CHECK(actors && machines);
    cast(actors, machines);
    run_rounds(actors);

    trade_parcel(NULL);
    for (size_t i = 0; i < plan.vms; i++)
        close_machine(&machines[i]);
    for (size_t i = 0; i < plan.threads; i++)
        for (size_t event = 0; event < EVENT_COUNT; event++)
            director.tally[event] += actors[i].tally[event];
    check_books(director.tally);
    free(machines);
    free(actors);
    return 0;
}
