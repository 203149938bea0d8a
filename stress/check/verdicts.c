/* From findings to verdicts, proposals and the exit status. */
#include "stress/check/inquiry.h"
#include "stress/text/text.h"

#include <ctype.h>
#include <string.h>

const char *check_verdict_name(check_verdict verdict)
{
#define NAME(name, word) word,
    static const char *const names[] = {CHECK_VERDICTS(NAME)};
#undef NAME
    return names[verdict];
}

const char *check_kind_name(check_kind kind)
{
#define NAME(name, word, meaning) word,
    static const char *const names[] = {CHECK_KINDS(NAME)};
#undef NAME
    return names[kind];
}

const char *check_kind_meaning(check_kind kind)
{
#define MEANING(name, word, meaning) meaning,
    static const char *const meanings[] = {CHECK_KINDS(MEANING)};
#undef MEANING
    return meanings[kind];
}

static check_verdict weight_of(const check_finding *found)
{
    if (found->accepted)
        return VERDICT_CLEAN;
    if (found->kind == KIND_CRASH || found->kind == KIND_HANG)
        return found->kind == KIND_CRASH ? VERDICT_CRASHED : VERDICT_HUNG;
    return found->certain ? VERDICT_UNSAFE : VERDICT_INCONCLUSIVE;
}

static const char *advice_on(const check_finding *doubt)
{
    if (doubt->kind == KIND_RACE && doubt->location_count && doubt->locations[0].file)
        return "a plain load or store looks just like an atomic one, and the sources are missing "
               "or use atomics; if the variable is plain, this is a race; if not, declare it "
               "_Atomic, or accept the finding by name";
    if (doubt->kind == KIND_RACE)
        return "a plain load or store looks just like an atomic one; if the variable is plain, "
               "this is a race; if not, declare it _Atomic and build with -g, or accept the "
               "finding by name";
    if (doubt->kind == KIND_IMPORT)
        return "without the recorder there is no telling which procedures call it, or under what "
               "lock; accept the finding by name if they are safe";
    return "if the result is meant to show what other calls do, accept the finding by name";
}

/* Findings with a witness come first. Doubts add nothing to a refutation, and are dropped. */
static void sift_findings(check_procedure *result, pool **memory)
{
    check_finding *sifted = pool_array(memory, result->finding_count, sizeof *sifted);
    size_t count = 0;
    for (int witnessed = 1; witnessed >= 0; witnessed--) {
        for (size_t i = 0; i < result->finding_count; i++) {
            const check_finding *each = &result->findings[i];
            if ((each->witness != NULL) == witnessed &&
                (each->certain || result->verdict != VERDICT_UNSAFE))
                sifted[count++] = *each;
        }
    }
    result->findings = sifted;
    result->finding_count = count;
}

static const char *obstacle_to(const subject *about)
{
    if (!about->obstacle && about->snags & SNAG_UNFOLLOWED)
        return "it does what the recorder cannot follow, such as using a thread that a constructor "
               "started; build it with -fsanitize=thread and check that";
    return about->obstacle;
}

static void pass_verdict(subject *about, pool **memory)
{
    check_procedure *result = &about->result;
    const char *advice = obstacle_to(about);
    result->verdict = advice ? VERDICT_INCONCLUSIVE : VERDICT_CLEAN;
    for (size_t i = 0; i < result->finding_count; i++) {
        check_verdict weight = weight_of(&result->findings[i]);
        if (weight == VERDICT_INCONCLUSIVE && !advice)
            advice = advice_on(&result->findings[i]);
        result->verdict = weight > result->verdict ? weight : result->verdict;
    }
    if (advice && result->verdict != VERDICT_UNSAFE)
        result->advice = advice;
    if (!result->advice && about->process_state && about->lane > PROCESS_LANE)
        result->advice = pool_format(memory,
                                     "it changes state of the C library's or the process's (%s), "
                                     "which its lane does not keep from other plugins",
                                     about->process_state);
    /* On the process-wide lane, a claim that has not been refuted is not relied on either. */
    result->claims &= about->lane != PROCESS_LANE || result->verdict == VERDICT_UNSAFE;
    sift_findings(result, memory);
}

bool is_fully_tested(const subject *about)
{
    return !obstacle_to(about) && !about->cut_short;
}

static bool any_untested(const inquiry *all)
{
    for (const subject *each = all->subjects; each < all->subjects + all->subject_count; each++)
        if (!is_fully_tested(each))
            return true;
    return false;
}

/* Whatever it touches, a sibling that was not fully tested might touch too. */
static bool is_fit(const inquiry *all, const subject *about, bool untested)
{
    return all->engine == ENGINE_RECORDER && about->on_trial && !about->plugin->info.is_private &&
           about->result.verdict == VERDICT_CLEAN && !about->result.finding_count &&
           !about->entangled && !(untested && about->touch_count);
}

static const char *c_string(const char *text, pool **memory)
{
    char *quoted = pool_array(memory, 4 * strlen(text) + 1, 1);
    char *end = quoted;
    for (const unsigned char *at = (const unsigned char *)text; *at; at++)
        end += sprintf(end, isascii(*at) && isprint(*at) && !strchr("\"\\?", *at) ? "%c" : "\\%03o",
                       *at);
    return quoted;
}

static const char *write_proposal(const check_plugin *of, const listed_plugin *listed,
                                  pool **memory)
{
    pool_text tests;
    FILE *out = pool_text_open(&tests);
    size_t count = 0;
    for (size_t i = 0; i < of->procedure_count; i++)
        if (of->procedures[i].proposed)
            fprintf(out, "%sstrcmp(name, \"%s\") == 0", count++ ? " ||\n        " : "",
                    c_string(of->procedures[i].name, memory));
    const char *condition = pool_text_close(&tests, memory);
    if (count == 0)
        return NULL;
    if (count == listed->info.proc_count && !listed->info.manifest_version)
        return "RXPA_PLUGIN_PROCESS_REENTRANT\n";
    const char *claim = pool_format(
        memory, "    if (%s)\n        return RXPA_PROCEDURE_CAP_PROCESS_REENTRANT;\n", condition);
    if (listed->info.manifest_version == 2)
        return pool_format(
            memory, "    /* In the function that gives each procedure's capabilities: */\n%s",
            claim);
    return pool_format(memory,
                       "static uint32_t capabilities(const char *name)\n{\n%s    return 0;\n}\n"
                       "RXPA_PLUGIN_PROCEDURE_CAPABILITIES(capabilities)\n",
                       claim);
}

static bool is_plain_name(const char *name)
{
    while (isascii(*name) && (isalnum(*name) || *name == '_' || *name == '.'))
        name++;
    return !*name;
}

/* A C library has nowhere to make a claim, so its operator must. */
static const char *write_policy_proposal(const check_plugin *of, pool **memory)
{
    pool_text overrides;
    FILE *out = pool_text_open(&overrides);
    for (size_t i = 0; i < of->procedure_count; i++)
        if (of->procedures[i].proposed && is_plain_name(of->procedures[i].name))
            fprintf(out, "%s%s=reentrant", ftell(out) > 0 ? "," : "", of->procedures[i].name);
    const char *text = pool_text_close(&overrides, memory);
    return *text ? pool_format(memory, "LANEWAY_POLICY=%s\n", text) : NULL;
}

static int status_after(int status, const check_procedure *result)
{
    if (!result->claims || result->verdict == VERDICT_CLEAN || status == 1)
        return status;
    return result->verdict == VERDICT_UNSAFE ? 1 : 3;
}

void fill_report(inquiry *all, check_report *report)
{
    pool **memory = &report->memory;
    bool untested = any_untested(all);
    report->engine = all->engine;
    for (const stray_target *each = all->listed.strays;
         report->stray_count < all->listed.stray_count; each++)
        POOL_APPEND(memory, report->strays, report->stray_count,
                    (stray_target){pool_format(memory, "%s", each->name), each->from_environment});
    report->status = all->subject_count ? 0 : 3;
    report->plugin_count = all->listed.count;
    report->plugins = pool_array(memory, report->plugin_count, sizeof *report->plugins);
    for (subject *each = all->subjects; each < all->subjects + all->subject_count; each++) {
        if (!each->selected)
            continue;
        check_plugin *plugin = &report->plugins[each->plugin - all->listed.plugins];
        pass_verdict(each, memory);
        each->result.proposed = is_fit(all, each, untested);
        POOL_APPEND(memory, plugin->procedures, plugin->procedure_count, each->result);
        report->status = status_after(report->status, &each->result);
    }
    for (size_t i = 0; i < report->plugin_count; i++) {
        report->plugins[i].path = pool_format(memory, "%s", all->plan->paths.items[i]);
        const listed_plugin *listed = &all->listed.plugins[i];
        report->plugins[i].proposal = listed->info.proc_count && listed->procs->info.prototype
                                          ? write_policy_proposal(&report->plugins[i], memory)
                                          : write_proposal(&report->plugins[i], listed, memory);
    }
}
