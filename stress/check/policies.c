/* The policies in force, as a check sees them.
 *
 * The runner calls everything at once, as a host would if every claim were made. Private copies are
 * real there, but lanes are not: each event is told its call's lane, for the analyser to treat as a
 * lock, and no switch is forced between two calls on one lane. */
#include "stress/check/inquiry.h"

#include <stdlib.h>
#include <string.h>

static int by_name(const void *left, const void *right)
{
    const subject *a = *(subject *const *)left;
    const subject *b = *(subject *const *)right;
    int order = strcasecmp(a->name, b->name);
    return order ? order : (a > b) - (a < b);
}

subject *subject_named(const inquiry *all, const char *name)
{
    size_t low = 0;
    for (size_t high = all->subject_count; low < high;) {
        size_t middle = (low + high) / 2;
        if (strcasecmp(all->by_name[middle]->name, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    size_t end = low;
    for (; end < all->subject_count && strcasecmp(all->by_name[end]->name, name) == 0; end++)
        if (strcmp(all->by_name[end]->name, name) == 0)
            return all->by_name[end];
    return end > low ? all->by_name[low] : NULL;
}

/* An override has no escapes, and loses the blanks around it. */
static bool can_be_target(const char *name)
{
    return *name && !strpbrk(name, ",=*?") && !strchr(BLANKS, *name) &&
           !strchr(BLANKS, name[strlen(name) - 1]);
}

static const char *file_of(const inquiry *all, const listed_plugin *plugin)
{
    return basename(all->plan->paths.items[plugin - all->listed.plugins]);
}

static size_t stem_length(const char *file)
{
    const char *extension = strrchr(file, '.');
    return extension ? (size_t)(extension - file) : strlen(file);
}

static bool names_only(const inquiry *all, const listed_plugin *plugin, const char *target)
{
    for (const listed_plugin *other = all->listed.plugins;
         other < all->listed.plugins + all->listed.count; other++) {
        const char *file = file_of(all, other);
        bool is_stem =
            strlen(target) == stem_length(file) && !strncasecmp(file, target, strlen(target));
        if (other != plugin && (is_stem || strcasecmp(file, target) == 0))
            return false;
    }
    return can_be_target(target) && !subject_named(all, target);
}

const char *target_for(const inquiry *all, const listed_plugin *plugin, pool **memory)
{
    const char *file = file_of(all, plugin);
    const char *stem = pool_format(memory, "%.*s", (int)stem_length(file), file);
    if (!strstr(file, ".so.") && names_only(all, plugin, stem))
        return stem;
    return names_only(all, plugin, file) ? file : NULL;
}

static void write_override(FILE *out, const char *target, const char *policy)
{
    if (can_be_target(target))
        fprintf(out, "%s%s=%s", ftell(out) > 0 ? "," : "", target, policy);
}

void write_overrides(FILE *out, const listed_plugin *plugin, const char *target, const char *policy)
{
    if (target)
        write_override(out, target, policy);
    for (size_t i = 0; !target && i < plugin->info.proc_count; i++)
        write_override(out, plugin->procs[i].info.name, policy);
}

/* A procedure keeps its session whatever the override. */
static const char *override_of(const listed_proc *proc)
{
    if (!proc->info.overridden)
        return "";
    return proc->info.policy == LW_SESSION ? lw_policy_name(LW_REENTRANT) : proc->info.policy_name;
}

void write_overrides_in_force(FILE *out, const listed_plugin *plugin, const char *target)
{
    const listed_proc *end = plugin->procs + plugin->info.proc_count;
    const char *common = plugin->procs < end ? override_of(plugin->procs) : "";
    for (const listed_proc *each = plugin->procs; each < end; each++)
        common = strcmp(common, override_of(each)) == 0 ? common : "";
    if (plugin->info.is_private)
        common = lw_policy_name(LW_PRIVATE);
    if (*common)
        write_overrides(out, plugin, target, common);
    for (const listed_proc *each = plugin->procs; each < end; each++)
        if (each->info.overridden && strcmp(common, override_of(each)) != 0)
            write_override(out, each->info.name, override_of(each));
}

const char *runner_policy(const inquiry *all, bool copies, const listed_plugin *also, pool **memory)
{
    pool_text policy;
    FILE *out = pool_text_open(&policy);
    for (const listed_plugin *each = all->listed.plugins;
         each < all->listed.plugins + all->listed.count; each++) {
        const char *file = file_of(all, each);
        bool is_private = each == also || (copies && each->info.is_private);
        const char *target = can_be_target(file) ? file : target_for(all, each, memory);
        write_overrides(out, each, target, lw_policy_name(is_private ? LW_PRIVATE : LW_REENTRANT));
    }
    return pool_text_close(&policy, memory);
}

static uint16_t number_lane(words *named, const lw_proc_info *info, pool **memory)
{
    if (info->policy != LW_NAMED_LANE)
        return info->policy == LW_LEGACY ? PROCESS_LANE : NO_LANE;
    size_t i = 0;
    while (i < named->count && strcasecmp(named->items[i], info->policy_name) != 0)
        i++;
    if (i == named->count)
        POOL_APPEND(memory, named->items, named->count, (char *)info->policy_name);
    return (uint16_t)(PROCESS_LANE + 1 + i);
}

/* A plugin's payload hooks run on a named lane only if all of its procedures do. */
static void number_hooks_lane(subject *first, size_t count)
{
    uint16_t lane = count && first->lane != NO_LANE ? first->lane : PROCESS_LANE;
    for (size_t i = 0; i < count; i++)
        lane = first[i].lane == lane ? lane : PROCESS_LANE;
    for (size_t i = 0; i < count; i++)
        first[i].hooks_lane = lane;
}

void index_policies(inquiry *all, pool **memory)
{
    words named = {0};
    all->by_name = pool_array(memory, all->subject_count, sizeof(subject *));
    for (size_t i = 0; i < all->subject_count; i++) {
        subject *each = all->by_name[i] = &all->subjects[i];
        const lw_proc_info *info = &each->plugin->procs[each->index].info;
        each->lane = number_lane(&named, info, memory);
        each->on_trial = info->policy == LW_LEGACY && !info->overridden;
        all->has_sessions |= info->declared == LW_DECLARED_SESSION;
        all->has_lanes |= each->lane != NO_LANE && !each->on_trial;
        if (each->index + 1 == each->plugin->info.proc_count)
            number_hooks_lane(each - each->index, each->index + 1);
    }
    qsort(all->by_name, all->subject_count, sizeof(subject *), by_name);
    all->runner_policy = runner_policy(all, true, NULL, memory);
    all->policy_without_copies = runner_policy(all, false, NULL, memory);
}

/* Those on trial count as off the lane, unless the subject relies on it to keep them away. */
static uint16_t lane_beside(const subject *about, const subject *which)
{
    bool relies = about->lane == PROCESS_LANE && !about->on_trial;
    return !which || (which->on_trial && !relies) ? NO_LANE : which->lane;
}

bool share_lane(const subject *about, const subject *other)
{
    uint16_t lane = lane_beside(about, about);
    return lane != NO_LANE && lane == lane_beside(about, other);
}

static const subject *caller_of(const desk *at, const score *of, size_t index)
{
    const script_line *line = score_line(of, index);
    return line ? subject_named(at->all, line->call.items[0]) : NULL;
}

bool steps_share_lane(const desk *at, const score *of, size_t first, size_t second)
{
    uint16_t lane = lane_beside(at->about, caller_of(at, of, first));
    return lane != NO_LANE && lane == lane_beside(at->about, caller_of(at, of, second));
}

/* A session's hooks run beside its plugin's calls, but payload hooks run on the lane. */
static bool only_finalises(const desk *at, const step *which)
{
    return which->action == ACTION_DESTROY && !at->all->has_sessions;
}

analysis analyse_take(desk *at, const take *run)
{
    if (!at->all->has_lanes)
        return analyse(run->events, &at->passing);
    const subject **callers = pool_array(&at->passing, run->of->count, sizeof(subject *));
    for (size_t i = 0; i < run->of->count; i++)
        callers[i] = only_finalises(at, &run->of->steps[i]) ? at->about : caller_of(at, run->of, i);
    event *events = (event *)run->events.events;
    for (event *each = events; each < events + run->events.count; each++) {
        const subject *by = each->thread < VM_THREADS ? callers[each->step] : NULL;
        each->lane = by && each->marks & MARK_SERIAL && !by->on_trial ? by->hooks_lane
                                                                      : lane_beside(at->about, by);
    }
    return analyse(run->events, &at->passing);
}
