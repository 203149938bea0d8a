/* What can be done without the recorder: real threads, the import scan, and ThreadSanitizer. */
#include "stress/check/functions.h"
#include "stress/check/inquiry.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_RIVALS = 3 };

bool is_instrumented(words imports, const char *prefix)
{
    for (size_t i = 0; i < imports.count; i++)
        if (strncmp(imports.items[i], prefix, strlen(prefix)) == 0)
            return true;
    return false;
}

static void scan_imports(desk *at, words imports)
{
    for (size_t i = 0; i < imports.count; i++) {
        role what = function_named(imports.items[i]).role;
        if (what == ROLE_CHANGES || what == ROLE_SETS)
            add_finding(
                at,
                (check_finding){
                    KIND_IMPORT, false, .object = pool_format(&at->lasting, "%s", imports.items[i]),
                    .summary = pool_format(
                        &at->lasting, "its plugin imports %s, which uses state that all VMs share",
                        imports.items[i])});
    }
}

/* Finds "(FILE+0xOFFSET)" for the subject's plugin, in the paragraph of the report at `text`. */
static bool find_offset(const char *text, const char *file, uint64_t *offset)
{
    const char *end = strstr(text, "\n\n");
    const char *found = strstr(text, file);
    if (found)
        *offset = strtoull(found + strlen(file), NULL, 16);
    return found && (!end || found < end);
}

static void merge_report(desk *at, char *report, symbols *plugin, const char *file)
{
    check_finding found = {KIND_TSAN, true, .object = at->about->name};
    found.summary = pool_format(&at->lasting, "ThreadSanitizer reports a %.*s",
                                (int)strcspn(report, "(\n") - 1, report);
    uint64_t offset;
    const char *stack = report;
    for (size_t i = 0; stack && i < 2; i++, stack = strstr(stack + 1, "\n\n")) {
        if (find_offset(stack + 1, file, &offset)) {
            found.locations[found.location_count] = symbols_locate(plugin, offset);
            const char *heading = i ? stack : strchrnul(stack, '\n');
            const char *write = strcasestr(heading, "write of size");
            found.locations[found.location_count++].action =
                write && write < strchrnul(heading, '#') ? "writes" : "reads";
        }
    }
    const char *global = strstr(report, "Location is global");
    if (global && find_offset(global, file, &offset))
        found.object = symbols_name(plugin, offset);
    if (found.location_count)
        add_finding(at, found);
}

static void merge_reports(desk *at, const char *log)
{
    static const char heading[] = "WARNING: ThreadSanitizer: ";
    const char *path = at->about->plugin->info.path;
    symbols *plugin = symbols_open(path, &at->lasting);
    while ((log = strstr(log, heading))) {
        log += strlen(heading);
        const char *end = strstr(log, heading);
        merge_report(
            at,
            pool_format(&at->passing, "%.*s", (int)(end ? (size_t)(end - log) : strlen(log)), log),
            plugin, pool_format(&at->passing, "(%s+0x", basename(path)));
    }
    symbols_close(plugin);
}

/* Two rounds by turns, and then the two calls over and over: at once, or for a control, apart. */
static take race(desk *at, const cue calls[2], bool apart)
{
    score *rounds = score_create(&at->passing);
    score_load(rounds, 1);
    bool fits = score_prepare(rounds, 0, calls[0]) && score_prepare(rounds, 1, calls[1]);
    for (unsigned i = 0; fits && i < 6; i++)
        fits = score_call(rounds, i % 2, calls[i % 2]) != NO_STEP;
    if (fits) {
        rounds->steps[rounds->count - 2].next = NEXT_AT_ONCE;
        rounds->steps[rounds->count - 2].point = apart;
        rounds->steps[rounds->count - 2].patience = 3 * PATIENCE;
    }
    return perform(at, rounds);
}

static bool has_wavered(const take *run, size_t index)
{
    return run->outcomes[index].wavered || run->ending != TRIAL_COMPLETE;
}

/* Gives whether the subject's outcomes could be compared. */
static bool stress_pair(desk *at, cue own, const subject *rival, cue other)
{
    take together = race(at, (cue[]){own, other}, false);
    merge_reports(at, together.log);
    size_t index = together.of->count - 2;
    if (together.of->steps[index].next != NEXT_AT_ONCE || !together.outcomes[index].begun)
        return false;
    if (!has_wavered(&together, index))
        return true;
    take apart = race(at, (cue[]){own, other}, true);
    if (has_wavered(&apart, index) || differs(&together, index - 2, &together, index - 4))
        return false;
    add_finding(at,
                (check_finding){KIND_WRONG_RESULT, true, .object = at->about->name,
                                .partner = rival == at->about ? NULL : rival->name,
                                .summary = pool_format(
                                    &at->lasting, "%s %s, but only while another VM is calling",
                                    call_text(at, &own.calls->lines[own.line]),
                                    together.demise ? together.demise : "gives another result")});
    return true;
}

void examine_on_threads(desk *at)
{
    subject *about = at->about;
    const inquiry *all = at->all;
    words imports = all->needs[about->plugin - all->listed.plugins].functions;
    const cue *own = about->leads[0].calls;
    bool compared = share_lane(about, about) || stress_pair(at, own[0], about, own[1]);
    for (size_t i = 1; i < all->subject_count && i <= MOST_RIVALS && !is_refuted(about); i++) {
        const subject *rival =
            &all->subjects[((size_t)(about - all->subjects) + i) % all->subject_count];
        if (rival->lead_count && about->lane != PROCESS_LANE && !share_lane(about, rival) &&
            ++about->result.partners)
            stress_pair(at, own[0], rival, rival->leads[0].calls[0]);
    }
    if (all->engine == ENGINE_TSAN && is_instrumented(imports, "__tsan_"))
        return;
    if (about->lane != PROCESS_LANE || about->on_trial)
        scan_imports(at, imports);
    if (!compared && !about->obstacle)
        about->obstacle = "its results vary with one call at a time, so without the recorder "
                          "there is nothing to compare; build it with -fsanitize=thread";
}
