/* Makes a procedure's calls in one VM, to learn which it accepts and what shared state they use. */
#include "stress/calls/digest.h"
#include "stress/check/functions.h"
#include "stress/check/inquiry.h"
#include "stress/generator/c_arguments.h"
#include "stress/generator/generator.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A procedure with few calls makes them again, for what it does only now and then. */
enum {
    FEWEST_CALLS = 20,
    MOST_MISHAPS = 6,
    MOST_TOUCHES = 2048,
    SHORT_PATIENCE = 100,
    PATHS = 256
};

typedef struct sample {
    size_t line;
    bool given; /* by the user */
    bool vast;  /* it is made up, and has a number that may ask for endless work */
    bool tried, returned, refused, called_back;
    uint64_t digest;
    uint64_t paths[PATHS / 64]; /* a bit for each place from which it used shared state */
} sample;

typedef struct sampling {
    sample *samples;
    size_t count;
    size_t mishaps;
    bool has_given_calls;
    bool has_small_handles; /* a set-up call changed a static, and gave a small number */
    const char *refusal;    /* the first */
} sampling;

static bool has_vast_number(const script_line *line)
{
    for (size_t i = 1; i < line->call.count; i++) {
        char *end;
        double number = strtod(line->call.items[i], &end);
        if (!*end && !(fabs(number) < 1e4))
            return true;
    }
    return false;
}

static bool is_small_number(const char *text)
{
    enum { SMALL = 64 };
    char *end;
    return strtoul(text, &end, 10) <= SMALL && end != text && !*end;
}

static bool makes_small_handles(const take *run)
{
    for (size_t i = 0; i < run->events.count; i++) {
        const event *each = &run->events.events[i];
        const script_line *line = score_line(run->of, each->step);
        if (is_change(each) && realm_of(each->address) >= REALM_MODULE && line && line->name &&
            is_small_number(run->outcomes[each->step].text))
            return true;
    }
    return false;
}

static bool gather_calls(desk *at, sampling *all)
{
    subject *about = at->about;
    const script *given = &at->all->plan->calls;
    for (size_t i = 0; i < given->count; i++) {
        const script_line *line = &given->lines[i];
        if ((line->setup || strcasecmp(line->call.items[0], about->name) == 0) &&
            !script_add(&about->calls, line->text, line->origin, &at->runner.why))
            return false;
    }
    size_t given_count = about->calls.count;
    if (!generate_calls(&about->calls, about->plugin, about->index, at->all->plan->seed,
                        GENERATED_CALLS, &at->runner.why))
        return false;
    for (size_t i = 0; i < about->calls.count; i++) {
        const script_line *line = &about->calls.lines[i];
        all->has_given_calls |= !line->setup && i < given_count;
        if (!line->setup)
            POOL_APPEND(&at->passing, all->samples, all->count,
                        (sample){.line = i,
                                 .given = i < given_count,
                                 .vast = i >= given_count && has_vast_number(line)});
    }
    return true;
}

static void add_touch(desk *at, touch latest)
{
    subject *about = at->about;
    for (size_t i = about->touch_count; i-- > 0;) {
        const touch *known = &about->touches[i];
        if (known->key == latest.key && known->guard == latest.guard &&
            known->changes >= latest.changes)
            return;
    }
    if (about->touch_count < MOST_TOUCHES)
        POOL_APPEND(&at->lasting, about->touches, about->touch_count, latest);
}

static void note_access(desk *at, trace in, const event *made, uint64_t guard, size_t line)
{
    enum { WIDEST = 64 };
    touch latest = {made->address & ~7ULL,
                    guard + (made->kind == EVENT_ATOMIC),
                    is_change(made),
                    at->about,
                    line,
                    false};
    if (realm_of(made->address) == REALM_HEAP) {
        const event *block = block_holding(in, made->address);
        latest.key = block ? block->site : 0;
        latest.in_heap = true;
        add_touch(at, latest);
        return;
    }
    for (; latest.key < made->address + (made->size < WIDEST ? made->size : WIDEST);
         latest.key += 8)
        add_touch(at, latest);
}

static void note_footprints(desk *at, const take *run, sample *const *by_step)
{
    uint64_t guard = 0;
    for (const event *each = run->events.events; each < run->events.events + run->events.count;
         each++) {
        bool locks = each->kind == EVENT_LOCK || each->kind == EVENT_LOCK_SHARED;
        if (locks || each->kind == EVENT_UNLOCK)
            guard += digest_number(0, each->address) * (locks ? 1 : UINT64_MAX);
        sample *made = by_step[each->step];
        at->about->outran_watch |=
            each->kind == EVENT_BLIND && each->value && realm_of(each->address) >= REALM_MODULE;
        if (is_change(each))
            note_reach(at, run->events, each);
        if (!made || (!locks && !is_access(each)))
            continue;
        uint64_t path = digest_number(each->kind, each->site) % PATHS;
        made->paths[path / 64] |= 1ULL << path % 64;
        at->about->synchronises |= locks || is_change(each);
        if (locks)
            add_touch(at, (touch){each->address, guard, true, at->about, made->line, false});
        else if (!(each->marks & MARK_VAGUE) || realm_of(each->address) == REALM_FILE)
            note_access(at, run->events, each, guard, made->line);
    }
}

/* Whether the trial ends badly without the recorder too. */
static bool fails_unwatched(desk *at, const take *run)
{
    bool records = at->runner.records;
    at->runner.records = false;
    score *up_to_failure = score_copy(at, run->of);
    up_to_failure->count = run->last + 1;
    up_to_failure->steps[run->last].patience = PATIENCE / 4;
    bool fails = !records || perform(at, up_to_failure).ending != TRIAL_COMPLETE;
    at->runner.records = records;
    return fails;
}

static bool has_finding(const check_procedure *result, check_kind kind)
{
    for (size_t i = 0; i < result->finding_count; i++)
        if (result->findings[i].kind == kind)
            return true;
    return false;
}

/* A C function may do anything with arguments that it never promised to take. So a made-up call
 * counts against it only if it is the first, and plainest, and needed no guess about a pointer. */
static bool is_excused(const subject *about, const sampling *all, const sample *victim)
{
    const lw_proc_info *info = &about->plugin->procs[about->index].info;
    return info->prototype && !victim->given &&
           (victim != all->samples || !c_function_takes_plain_values(info));
}

static void note_mishap(desk *at, sampling *all, const take *run, sample *victim)
{
    subject *about = at->about;
    const char *call = call_text(at, &about->calls.lines[victim->line]);
    check_kind kind = run->ending == TRIAL_CRASHED ? KIND_CRASH : KIND_HANG;
    all->mishaps += kind == KIND_CRASH || victim->vast ? 1 : MOST_MISHAPS / 2;
    victim->tried = about->cut_short = true;
    if (run->snags & SNAG_PROBLEM) {
        const script_line *line = score_line(run->of, run->last);
        at->failed = victim->given || !line;
        if (line && line->origin)
            problem_within(&at->runner.why, "%s", line->origin);
    } else if (kind == KIND_HANG && victim->vast) {
        about->result.advice = "calls with vast numbers took too long, and were left out";
        for (size_t i = 0; i < all->count; i++)
            all->samples[i].tried |= all->samples[i].vast;
    } else if (!about->selected || !is_subjects(at, run->of, run->last) ||
               has_finding(&about->result, kind) || is_excused(about, all, victim)) {
        return;
    } else if (fails_unwatched(at, run)) {
        add_finding(
            at, (check_finding){kind, true, .object = call,
                                .summary = pool_format(&at->lasting, "with one VM, this call %s",
                                                       run->demise)});
    } else {
        about->snags |= SNAG_UNFOLLOWED;
    }
}

static void note_outcome(desk *at, sampling *all, sample *made, const outcome *result)
{
    if (made->tried)
        return;
    made->tried = made->returned = true;
    made->refused = result->refused || result->error;
    made->called_back = result->called_back;
    made->digest = result->digest;
    if (made->refused && !all->refusal)
        all->refusal = pool_format(&at->passing, result->error ? "%s (%s)" : "%s", result->text,
                                   strerror(result->error));
}

/* Tries what has not been tried, and gives whether something cut that short. */
static bool try_samples(desk *at, sampling *all)
{
    uint16_t patience = at->about->selected ? PATIENCE : PATIENCE / 4;
    score *calls = score_create(&at->passing);
    sample **by_step = pool_array(&at->passing, MOST_STEPS, sizeof *by_step);
    for (size_t i = 0; i < all->count || (i < FEWEST_CALLS && all->count); i++) {
        sample *next = &all->samples[i % all->count];
        size_t index =
            next->tried ? NO_STEP : score_call(calls, 0, (cue){&at->about->calls, next->line});
        if (index != NO_STEP) {
            by_step[index] = next;
            calls->steps[index].patience = next->vast ? SHORT_PATIENCE : patience;
        }
    }
    if (calls->count == 1)
        return false;
    take run = rig_run(&at->runner, calls, true, &at->passing);
    at->about->snags |= run.snags;
    for (size_t i = 0; i < calls->count; i++)
        if (by_step[i] && run.outcomes[i].finished)
            note_outcome(at, all, by_step[i], &run.outcomes[i]);
    all->has_small_handles |= makes_small_handles(&run);
    note_footprints(at, &run, by_step);
    add_kept_handles(at, &run);
    if (run.last == NO_STEP)
        return false;
    size_t victim = run.last;
    while (!by_step[victim] && victim + 1 < calls->count)
        victim++;
    if (by_step[victim])
        note_mishap(at, all, &run, by_step[victim]);
    return all->mishaps < MOST_MISHAPS && !at->failed;
}

/* An accepted call that went the same way, with an earlier result for that word; or NULL. */
static const sample *twin_with_handle(const script *calls, const sampling *all, const sample *of,
                                      size_t word)
{
    for (const sample *each = all->samples; each < all->samples + all->count; each++) {
        const script_line *line = &calls->lines[each->line];
        if (each->returned && !each->refused && word < line->call.count &&
            line->sources[word] != NO_LINE && memcmp(each->paths, of->paths, sizeof of->paths) == 0)
            return each;
    }
    return NULL;
}

/* A small number that works as a handle may be another VM's, which no caller would have. */
static void drop_guessed_handles(subject *about, sampling *all)
{
    for (size_t i = 0; all->has_small_handles && i < all->count; i++) {
        sample *guess = &all->samples[i];
        words call = about->calls.lines[guess->line].call;
        const sample *twin = NULL;
        for (size_t word = 1; !guess->given && !twin && word < call.count; word++)
            if (is_small_number(call.items[word]))
                twin = twin_with_handle(&about->calls, all, guess, word);
        guess->returned &= !twin;
        for (size_t j = 0; twin && j < about->touch_count; j++)
            if (about->touches[j].line == guess->line)
                about->touches[j].line = twin->line;
    }
}

static int shared_paths(const uint64_t *a, const uint64_t *b)
{
    int count = 0;
    for (size_t i = 0; i < PATHS / 64; i++)
        count += __builtin_popcountll(a[i] & b[i]);
    return count;
}

/* Its companions go the same way, and give other results. */
static lead lead_from(const subject *about, const sampling *all, const sample *first)
{
    const sample *chosen[LEAD_CALLS] = {first, first, first};
    for (size_t i = 1; i < LEAD_CALLS; i++) {
        int best = 0;
        for (const sample *each = all->samples; each < all->samples + all->count; each++) {
            if (!each->returned || each == first || (i == 2 && each == chosen[1]))
                continue;
            int merit = 1 + 4 * (each->digest != first->digest) +
                        8 * (each->called_back == first->called_back) +
                        16 * (each->refused == first->refused) +
                        2 * shared_paths(each->paths, first->paths);
            if (merit > best) {
                best = merit;
                chosen[i] = each;
            }
        }
    }
    lead made;
    for (size_t i = 0; i < LEAD_CALLS; i++)
        made.calls[i] = (cue){&about->calls, chosen[i]->line};
    return made;
}

static void keep_sample(desk *at, const sampling *all, const sample *kept, uint64_t *seen)
{
    subject *about = at->about;
    POOL_APPEND(&at->lasting, about->lines, about->line_count, kept->line);
    about->result.calls++;
    about->result.refusals += kept->refused;
    bool novel = !about->lead_count ||
                 shared_paths(kept->paths, seen) < shared_paths(kept->paths, kept->paths);
    if (novel)
        POOL_APPEND(&at->lasting, about->novel_lines, about->novel_count, kept->line);
    if (novel && about->lead_count < MOST_LEADS)
        about->leads[about->lead_count++] = lead_from(about, all, kept);
    for (size_t i = 0; i < PATHS / 64; i++)
        seen[i] |= kept->paths[i];
    if (kept->called_back && !about->callback.calls->calls)
        about->callback = lead_from(about, all, kept);
}

static const char *find_obstacle(desk *at, const sampling *all)
{
    const subject *about = at->about;
    const char *problem_with_it = about->plugin->procs[about->index].info.problem;
    if (problem_with_it)
        return problem_with_it;
    if (about->result.calls == 0 && c_function_releases(&about->plugin->procs[about->index].info))
        return "it seems to free what it is given, so no call of it was made up";
    if (about->result.calls == 0)
        return "no call of it returned; give one that does with --call or --calls, or use "
               "--no-sandbox if the plugin must write outside the working directory as it loads";
    if (about->snags & SNAG_DENIED)
        return "it asked for something that the sandbox denies, so what follows that was not "
               "tested; give calls that keep to the working directory, or use --no-sandbox";
    if ((about->snags & (SNAG_NO_FILE | SNAG_FILE)) == SNAG_NO_FILE)
        return "none of the files that it was given exists; give it one, by its absolute path, "
               "with --call";
    if (about->result.refusals == about->result.calls)
        return pool_format(&at->lasting,
                           "it refused every call, the first with %s; give one that it accepts "
                           "with --call or --calls",
                           all->refusal);
    if (about->plugin->procs[about->index].info.prototype && !all->has_given_calls &&
        is_runtime_library(about->plugin->info.path) && is_labelled_unsafe(about->name))
        return "the manual labels it MT-Unsafe, perhaps for other arguments than these, such as "
               "NULL; give the calls that you make with --call";
    return NULL;
}

void survey(desk *at)
{
    if (subject_named(at->all, at->about->name)->plugin != at->about->plugin) {
        at->about->obstacle =
            "an earlier plugin has a procedure of this name; check this one alone";
        return;
    }
    sampling all = {0};
    at->failed = !gather_calls(at, &all);
    while (!at->failed && try_samples(at, &all))
        continue;
    drop_guessed_handles(at->about, &all);
    uint64_t seen[PATHS / 64] = {0};
    for (int refused = 0; refused <= 1; refused++)
        for (const sample *each = all.samples; each && each < all.samples + all.count; each++)
            if (each->returned && each->refused == refused)
                keep_sample(at, &all, each, seen);
    at->about->obstacle = find_obstacle(at, &all);
    at->about->outran_watch |= at->about->snags & SNAG_OUTRUN;
}
