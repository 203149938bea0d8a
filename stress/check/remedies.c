/* The loosest override that is enough for each unsafe plugin.
 *
 * An override moves a whole plugin, so what its clean procedures use counts as much as the
 * findings. A plugin that shares nothing gets private copies, if the library agrees. The rest are
 * tied into groups by what they share, and each group with an unsafe member gets one lane. */
#include "stress/check/inquiry.h"

#include <laneway/limits.h>

#include <ctype.h>
#include <string.h>

typedef struct patient {
    const listed_plugin *plugin;
    const char *target;        /* NULL if no override can name it */
    struct patient *kin;       /* leads towards the head of its group; NULL there */
    words libraries;           /* that it links, however indirectly, but for the system's */
    const char *library;       /* one whose state it was seen to change */
    const char *process_state; /* something of libc's or the process's that it was seen to change */
    const char *import;        /* that could do so */
    const check_finding *incurable;
    const check_finding *beyond_lanes;
    const char *refusal; /* why it cannot be private, though its own state is all that was seen */
    bool unsafe, tied, untested, uses_lane, kept_on_lane, goes_private;
} patient;

typedef struct clinic {
    desk *at;
    pool **memory;
    patient *patients;
    patient *end;
} clinic;

static patient *patient_of(const clinic *in, const subject *which)
{
    return &in->patients[which->plugin - in->at->all->listed.plugins];
}

static patient *head_of(patient *member)
{
    while (member->kin)
        member = member->kin;
    return member;
}

static void tie(patient *a, patient *b)
{
    if (a == b)
        return;
    a->tied = b->tied = true;
    a = head_of(a);
    b = head_of(b);
    if (a != b)
        (a < b ? b : a)->kin = a < b ? a : b;
}

static void note_finding(const clinic *in, patient *of, const check_finding *found)
{
    switch (found->kind) {
    case KIND_CRASH:
    case KIND_HANG:
        return;
    case KIND_REENTRY:
    case KIND_SIGNAL:
    case KIND_KEPT_HANDLE:
    case KIND_COOKIE:
    case KIND_THREAD_AFFINITY:
    case KIND_MEMORY_LEFT:
        of->incurable = of->incurable ? of->incurable : found;
        break;
    case KIND_HOOK_RACE: /* with no sessions, it is a finaliser's, and those run on the lane */
    case KIND_SESSION_LEAK:
        if (!of->beyond_lanes && in->at->all->has_sessions)
            of->beyond_lanes = found;
        break;
    case KIND_LIBC_STATE:
    case KIND_PROCESS_STATE:
        of->process_state = found->object;
        break;
    default:
        break;
    }
    of->unsafe = true;
    const subject *partner = found->partner ? subject_named(in->at->all, found->partner) : NULL;
    if (partner)
        tie(of, patient_of(in, partner));
}

static void note_subject(const clinic *in, const subject *about)
{
    patient *of = patient_of(in, about);
    of->untested |= !is_fully_tested(about);
    of->uses_lane |= about->lane != NO_LANE;
    of->library = of->library ? of->library : about->library;
    of->process_state = of->process_state ? of->process_state : about->process_state;
    for (size_t i = 0; i < about->result.finding_count; i++)
        if (about->result.findings[i].certain && !about->result.findings[i].accepted)
            note_finding(in, of, &about->result.findings[i]);
}

static void take_history(const clinic *in, patient *of)
{
    const inquiry *all = in->at->all;
    const needs *needed = &all->needs[of - in->patients];
    of->target = target_for(all, of->plugin, in->memory);
    of->libraries = libraries_of(in->at, needed);
    of->import = unsafe_import(needed);
    /* A library that it does not link was opened by libc, which has other callers. */
    if (!of->process_state && of->library && !has_word(of->libraries, of->library))
        of->process_state = of->library;
    if (is_system_library(of->plugin->info.path))
        of->process_state = basename(of->plugin->info.path);
}

/* A lane may be all that has kept these two apart, so there need be no finding. */
static void tie_by_touches(const clinic *in)
{
    const touch *end = in->at->all->touches + in->at->all->touch_count;
    for (const touch *own = in->at->all->touches; own < end; own++)
        for (const touch *other = own + 1; own->changes && other < end && other->key == own->key;
             other++)
            if (is_exposed(own, other) && realm_of(own->key) != REALM_FILE)
                tie(patient_of(in, own->by), patient_of(in, other->by));
}

static bool links(const patient *user, const patient *other)
{
    for (size_t i = 0; i < user->libraries.count; i++)
        if (has_word(other->libraries, user->libraries.items[i]) ||
            strncmp(basename(other->plugin->info.path), user->libraries.items[i],
                    strlen(user->libraries.items[i])) == 0)
            return true;
    return false;
}

static bool may_need_lane(const patient *which)
{
    return !which->goes_private &&
           (which->unsafe || which->uses_lane || which->untested || which->library);
}

static void tie_by_libraries(const clinic *in)
{
    for (patient *a = in->patients; a < in->end; a++)
        for (patient *b = in->patients; may_need_lane(a) && b < in->end; b++)
            if (may_need_lane(b) && links(a, b))
                tie(a, b);
}

/* Only the library knows whether it would make the copies, and call them at once. */
static void try_private(const clinic *in, patient *which)
{
    desk *at = in->at;
    rig *runner = &at->runner;
    bool records = runner->records;
    runner->records = false;
    runner->policy = runner_policy(at->all, true, which->plugin, &at->passing);
    take run = perform(at, score_create(&at->passing));
    runner->policy = at->all->runner_policy;
    runner->records = records;
    if (run.snags & (SNAG_PROBLEM | SNAG_KEPT_ON_LANE))
        which->refusal = pool_format(in->memory, "%s", runner->why.text);
    else if (!run.outcomes->finished)
        which->refusal = "a copy of it does not load";
    which->kept_on_lane = run.snags & SNAG_KEPT_ON_LANE;
    which->goes_private = !which->refusal;
}

/* Each copy runs its constructors, which no trial has watched. So what a plugin could share counts
 * against it, unless private is its only hope. */
static void consider_private(const clinic *in, patient *which)
{
    bool could_share =
        (which->import || which->libraries.count) && (which->untested || !which->beyond_lanes);
    if (!which->unsafe || which->incurable || which->tied || which->process_state ||
        which->library || could_share || !which->target || which->plugin->info.is_private ||
        in->at->all->engine != ENGINE_RECORDER)
        return;
    try_private(in, which);
}

/* Why no lane but the process-wide one will do; or NULL. */
static const char *need_for_process_lane(const clinic *in, const patient *which)
{
    if (in->at->all->engine != ENGINE_RECORDER)
        return "cannot be followed without the recorder, so its state may be anywhere";
    if (which->process_state)
        return pool_format(
            in->memory,
            "changes state of the C library's or the process's (%s), which any plugin may use",
            which->process_state);
    if (which->import)
        return pool_format(in->memory, "imports %s, which reaches state that any plugin may use",
                           which->import);
    if (which->kept_on_lane)
        return pool_format(in->memory, "would be %s", which->refusal);
    return which->target ? NULL : "has a file name that no override can single out";
}

/* "sqlite3" for libsqlite3.so.0. */
static const char *lane_named_for(const char *file, pool **memory)
{
    file += strncmp(file, "lib", 3) == 0 && isalnum((unsigned char)file[3]) ? 3 : 0;
    size_t length = 1 + strcspn(file + 1, ".");
    char *policy = pool_format(memory, "lane:%.*s",
                               (int)(length < LW_MAX_LANE_NAME ? length : LW_MAX_LANE_NAME), file);
    for (char *at = policy + strlen("lane:"); *at; at++)
        *at = (char)(isascii(*at) && (isalnum(*at) || *at == '-') ? tolower(*at) : '_');
    return policy;
}

static check_remedy named_lane_for(const clinic *in, const patient *which, const char *library)
{
    if (library)
        return (check_remedy){
            lane_named_for(library, in->memory),
            pool_format(in->memory,
                        "it %s %s, which copies of it would share; give this lane to every plugin "
                        "that uses that library, and keep the host's own calls of it there too",
                        which->library ? "changes state in" : "depends on", library)};
    const char *file = basename(head_of((patient *)which)->plugin->info.path);
    if (which->refusal && !which->tied)
        return (check_remedy){lane_named_for(file, in->memory),
                              pool_format(in->memory,
                                          "its state is its own, but private would not help: %s",
                                          which->refusal)};
    return (check_remedy){lane_named_for(file, in->memory),
                          which->tied ? "it shares state with the other plugins that get this lane"
                                      : "its copies still share something"};
}

/* The policy is NULL if no member of the group is unsafe. */
static check_remedy lane_for(const clinic *in, patient *which)
{
    const char *changed = NULL;
    const char *linked = NULL;
    const char *reason = need_for_process_lane(in, which);
    reason = reason ? pool_format(in->memory, "it %s", reason) : NULL;
    bool any_unsafe = false;
    for (patient *each = in->patients; each < in->end; each++) {
        if (head_of(each) != head_of(which))
            continue;
        any_unsafe |= each->unsafe;
        changed = changed ? changed : each->library;
        linked = linked || !each->libraries.count ? linked : *each->libraries.items;
        const char *need = reason ? NULL : need_for_process_lane(in, each);
        if (need)
            reason = pool_format(in->memory, "it shares state with %s, which %s",
                                 basename(each->plugin->info.path), need);
    }
    if (!any_unsafe)
        return (check_remedy){0};
    return reason ? (check_remedy){lw_policy_name(LW_LEGACY), reason}
                  : named_lane_for(in, which, changed ? changed : linked);
}

/* Gives the policy to set. Where none is enough, a plugin must still go where its group goes. */
static const char *prescribe(const clinic *in, patient *which, check_remedy *remedy)
{
    if (which->goes_private) {
        *remedy = (check_remedy){lw_policy_name(LW_PRIVATE),
                                 "it shares only its own statics, so each VM can have a copy"};
        return remedy->policy;
    }
    *remedy = lane_for(in, which);
    const char *policy = remedy->policy;
    if (which->incurable)
        *remedy = (check_remedy){
            .reason = pool_format(
                in->memory, "%s happens with one call at a time, so it must be fixed in the plugin",
                which->incurable->name)};
    else if (which->beyond_lanes)
        *remedy = (check_remedy){
            .reason = pool_format(
                in->memory, "no lane prevents %s, and %s", which->beyond_lanes->name,
                which->refusal ? which->refusal : "copies of it would still share state")};
    return remedy->policy || which->tied ? policy : NULL;
}

static void add_caveat(const clinic *in, const patient *which, check_remedy *remedy)
{
    if (which->untested && remedy->policy && strcmp(remedy->policy, lw_policy_name(LW_LEGACY)) != 0)
        remedy->reason = pool_format(
            in->memory, "%s; but not all of its procedures could be tested", remedy->reason);
}

static bool any_unsafe(const clinic *in)
{
    for (const patient *each = in->patients; each < in->end; each++)
        if (each->unsafe)
            return true;
    return false;
}

void find_remedies(desk *at, check_report *report)
{
    const inquiry *all = at->all;
    clinic in = {at, &at->lasting, pool_array(&at->passing, all->listed.count, sizeof(patient)),
                 NULL};
    in.end = in.patients + all->listed.count;
    for (size_t i = 0; i < all->listed.count; i++)
        in.patients[i].plugin = &all->listed.plugins[i];
    for (size_t i = 0; i < all->subject_count; i++)
        note_subject(&in, &all->subjects[i]);
    if (!any_unsafe(&in))
        return;
    for (patient *each = in.patients; each < in.end; each++)
        take_history(&in, each);
    tie_by_touches(&in);
    for (patient *each = in.patients; each < in.end; each++)
        consider_private(&in, each);
    tie_by_libraries(&in);

    pool_text overrides;
    FILE *out = pool_text_open(&overrides);
    bool any = false;
    for (patient *each = in.patients; each < in.end; each++) {
        const char *policy = prescribe(&in, each, &report->plugins[each - in.patients].remedy);
        any |= policy != NULL;
        add_caveat(&in, each, &report->plugins[each - in.patients].remedy);
        if (policy)
            write_overrides(out, each->plugin, each->target, policy);
        else
            write_overrides_in_force(out, each->plugin, each->target);
    }
    const char *text = pool_text_close(&overrides, in.memory);
    report->overrides = any ? text : NULL;
}
