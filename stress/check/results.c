/* A C function that returns a pointer to what it overwrites is unsafe, whatever lock it holds
 * meanwhile: its caller reads that after the lock has gone. */
#include "stress/check/inquiry.h"

/* The step's first use of what it returned; NULL if the recorder saw none. */
static const event *first_use(const take *run, size_t index)
{
    event returned = {.address = run->outcomes[index].returned, .size = RETURNED_BYTES};
    for (const event *each = run->events.events; each < run->events.events + run->events.count;
         each++)
        if (each->step == index && is_access(each) && overlap(each, &returned))
            return each;
    return NULL;
}

static bool share_result(desk *at, const take *run, size_t first, size_t second)
{
    const outcome *one = &run->outcomes[first];
    const outcome *other = &run->outcomes[second];
    return one->returned && one->returned == other->returned && one->content != other->content &&
           run->of->steps[first].vm != run->of->steps[second].vm &&
           is_subjects(at, run->of, first) && is_subjects(at, run->of, second) &&
           !steps_share_lane(at, run->of, first, second);
}

static void add_overwritten_results(desk *at, const take *run)
{
    for (size_t i = 1; i < run->of->count; i++) {
        if (!share_result(at, run, i - 1, i))
            continue;
        /* What is read before it changes is an object that is meant to be shared, with a count. */
        const event *use = first_use(run, i);
        if (use && use->kind != EVENT_WRITE)
            return;
        event result = {.address = run->outcomes[i].returned, .kind = EVENT_WRITE};
        check_finding found = {KIND_RACE, true, .object = object_name(at, run->events, &result)};
        if (use)
            found.locations[found.location_count++] = location_of(at, use);
        found.summary = pool_format(
            &at->lasting, "it returns a pointer to %s, which another VM's call overwrites",
            found.object);
        add_finding(at, found);
        return;
    }
}

void examine_results(desk *at)
{
    enum { CALLS = 6 };
    const subject *about = at->about;
    const lw_proc_info *info = &about->plugin->procs[about->index].info;
    if (!info->prototype || info->signature->result.kind != LW_KIND_OBJECT || !about->synchronises)
        return;
    score *turns = score_create(&at->passing);
    score_load(turns, 1);
    for (size_t i = 0; i < CALLS; i++)
        score_call(turns, i % VMS, (cue){&about->calls, about->lines[i % about->line_count]});
    take run = perform(at, turns);
    add_overwritten_results(at, &run);
}
