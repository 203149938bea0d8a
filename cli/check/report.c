/* The report for people. */
#include "cli/check/report.h"

#include "cli/memory.h"
#include "cli/print/escape.h"
#include "cli/print/output.h"
#include "cli/print/page.h"
#include "cli/print/table.h"
#include "stress/text/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Red is for what fails the run. */
static tint verdict_tint(const check_procedure *procedure)
{
    if (procedure->verdict == VERDICT_CLEAN)
        return TINT_GREEN;
    return procedure->verdict == VERDICT_UNSAFE && procedure->claims ? TINT_RED : TINT_YELLOW;
}

static const char *claim_name(const check_procedure *procedure)
{
    return procedure->overridden ? procedure->policy_name
                                 : lw_declaration_name(procedure->declared);
}

static void print_table(const check_plugin *plugin)
{
    table rows = {.alignments = "lllrrrr"};
    table_headings(&rows, (const char *[]){"PROCEDURE", "CLAIM", "VERDICT", "CALLS", "REFUSED",
                                           "PARTNERS", "SCHEDULES"});
    for (size_t i = 0; i < plugin->procedure_count; i++) {
        const check_procedure *each = &plugin->procedures[i];
        table_cell(&rows, "%s", each->name);
        table_cell(&rows, "%s", claim_name(each));
        table_cell(&rows, "%s", check_verdict_name(each->verdict));
        table_tint(&rows, verdict_tint(each));
        table_cell(&rows, "%zu", each->calls);
        table_cell(&rows, "%zu", each->refusals);
        table_cell(&rows, "%zu", each->partners);
        table_cell(&rows, "%zu", each->schedules);
    }
    table_print(&rows);
}

static void write_timeline(const page *out, const check_witness *witness)
{
    size_t widths[2] = {strlen("VM 1"), strlen("VM 2")};
    for (size_t i = 0; i < witness->moment_count; i++) {
        size_t width;
        size_t *widest = &widths[witness->timeline[i].column != 0];
        free(escaped(witness->timeline[i].text, &width));
        *widest = width > *widest ? width : *widest;
    }
    page_fit_columns(out, widths);
    page_in_columns(out, widths, "VM 1", "VM 2");
    page_rule(out, widths);
    for (size_t i = 0; i < witness->moment_count; i++) {
        const check_moment *each = &witness->timeline[i];
        page_in_columns(out, widths, each->column ? "" : each->text,
                        each->column ? each->text : "");
    }
}

static void write_witness(const page *out, const check_plan *plan, const check_witness *witness)
{
    fputc('\n', out->stream);
    write_timeline(out, witness);
    fputc('\n', out->stream);
    char *command = replay_command(plan, witness);
    page_line(out, TINT_NONE, "    expected  %s", witness->expected);
    page_line(out, TINT_BOLD, "    actual    %s", witness->actual);
    page_line(out, TINT_NONE, "    replay    %s", command);
    free(command);
}

static void write_heading(const page *out, const check_procedure *procedure,
                          const check_finding *finding)
{
    const char *standing = finding->certain ? "" : " (a doubt)";
    page_line(out, finding->accepted ? TINT_NONE : verdict_tint(procedure), "%s: %s%s",
              procedure->name, finding->name, finding->accepted ? " (accepted)" : standing);
}

static void write_finding(const page *out, const check_plan *plan, const check_finding *finding)
{
    page_paragraph(out, finding->summary);
    const check_location *places = finding->locations;
    bool twice = finding->location_count == 2 && strcmp(places[0].text, places[1].text) == 0 &&
                 strcmp(places[0].action, places[1].action) == 0;
    for (size_t i = 0; i < finding->location_count - twice; i++)
        page_line(out, TINT_NONE, "    %s: %s%s%s%s", places[i].text,
                  places[i].function ? places[i].function : "", places[i].function ? " " : "",
                  places[i].action, twice ? " (both calls)" : "");
    if (finding->partner)
        page_line(out, TINT_NONE, "    with %s", finding->partner);
    if (finding->witness && !finding->accepted)
        write_witness(out, plan, finding->witness);
}

static void write_procedure(const page *out, const check_plan *plan,
                            const check_procedure *procedure)
{
    for (size_t i = 0; i < procedure->finding_count; i++) {
        fputc('\n', out->stream);
        write_heading(out, procedure, &procedure->findings[i]);
        write_finding(out, plan, &procedure->findings[i]);
    }
    if (procedure->advice) {
        fputc('\n', out->stream);
        page_line(out, verdict_tint(procedure), "%s: %s", procedure->name,
                  procedure->verdict == VERDICT_INCONCLUSIVE ? "inconclusive" : "note");
        page_paragraph(out, procedure->advice);
    }
}

char *describe_procedure(check_outcome checked, const check_procedure *procedure)
{
    char *text;
    size_t length;
    page out = page_on(allocated(open_memstream(&text, &length)));
    write_procedure(&out, checked.plan, procedure);
    return allocated(text_finish(out.stream, &text));
}

char *describe_remedy(const check_plugin *plugin)
{
    const check_remedy *remedy = &plugin->remedy;
    if (!remedy->reason)
        return NULL;
    return formatted("%s is enough for %s: %s.", remedy->policy ? remedy->policy : "No override",
                     basename(plugin->path), remedy->reason);
}

static void print_remedies(const page *out, const check_report *report)
{
    for (const check_plugin *each = report->plugins; each < report->plugins + report->plugin_count;
         each++) {
        if (!each->remedy.reason)
            continue;
        page_line(out, TINT_BOLD, "%s: %s is enough", each->path,
                  each->remedy.policy ? each->remedy.policy : "no override");
        page_paragraph(out, each->remedy.reason);
        fputc('\n', out->stream);
    }
    char *line = policy_line(report->overrides);
    if (line) {
        page_line(out, TINT_BOLD, "%s", line);
        fputc('\n', out->stream);
    }
    free(line);
}

static void print_plugin(const page *out, const check_plan *plan, const check_plugin *plugin)
{
    page_line(out, TINT_BOLD, "%s", plugin->path);
    if (plugin->procedure_count == 0)
        print_line("No procedure to check.");
    else
        print_table(plugin);
    for (size_t i = 0; i < plugin->procedure_count; i++)
        write_procedure(out, plan, &plugin->procedures[i]);
    if (plugin->proposal) {
        fputc('\n', out->stream);
        page_line(out, TINT_BOLD,
                  "Once you have audited the procedures that it marks, paste this:");
        fputc('\n', out->stream);
        print_indented("    ", plugin->proposal);
    }
    fputc('\n', out->stream);
}

typedef struct tally {
    size_t procedures;
    size_t verdicts[VERDICT_UNSAFE + 1];
    size_t claims;
    size_t refuted;
    size_t untested;
    size_t accepted; /* findings */
} tally;

static void count_procedure(tally *total, const check_procedure *procedure)
{
    total->procedures++;
    total->verdicts[procedure->verdict]++;
    for (size_t i = 0; i < procedure->finding_count; i++)
        total->accepted += procedure->findings[i].accepted;
    if (!procedure->claims)
        return;
    total->claims++;
    total->refuted += procedure->verdict == VERDICT_UNSAFE;
    total->untested += procedure->verdict != VERDICT_UNSAFE && procedure->verdict != VERDICT_CLEAN;
}

static void print_counts(const check_plan *plan, const tally *total)
{
    fprintf(output(), "%zu procedure%s", total->procedures, plural(total->procedures));
    if (plan->shards > 1)
        fprintf(output(), " in shard %u/%u", plan->shard + 1, plan->shards);
    fprintf(output(), ", seed %" PRIu64, plan->seed);
    const char *separator = ": ";
    for (check_verdict each = VERDICT_CLEAN; each <= VERDICT_UNSAFE; each++) {
        if (total->verdicts[each]) {
            fprintf(output(), "%s%zu %s", separator, total->verdicts[each],
                    check_verdict_name(each));
            separator = ", ";
        }
    }
    if (total->accepted)
        fprintf(output(), ", with %zu finding%s accepted", total->accepted,
                plural(total->accepted));
    fputs(total->verdicts[VERDICT_CLEAN] && !total->accepted
              ? ". Clean means nothing seen on these calls.\n"
              : ".\n",
          output());
}

static void print_conclusion(const page *out, const tally *total)
{
    if (total->refuted)
        page_line(out, TINT_RED, "%zu of %zu claim%s refuted.", total->refuted, total->claims,
                  plural(total->claims));
    else if (total->untested)
        page_line(out, TINT_YELLOW, "No claim refuted, but %zu of %zu could not be tested.",
                  total->untested, total->claims);
    else if (total->claims)
        page_line(out, TINT_GREEN, "%zu claim%s held.", total->claims, plural(total->claims));
    else if (total->procedures)
        page_line(out, TINT_NONE,
                  "Nothing is claimed, so the lane makes these calls one at a time.");
}

void print_check_report(check_outcome checked)
{
    const check_report *report = checked.report;
    page out = page_on(output());
    tally total = {0};
    for (size_t i = 0; i < report->plugin_count; i++) {
        print_plugin(&out, checked.plan, &report->plugins[i]);
        for (size_t k = 0; k < report->plugins[i].procedure_count; k++)
            count_procedure(&total, &report->plugins[i].procedures[k]);
    }
    print_remedies(&out, report);
    if (report->engine_note)
        page_line(&out, TINT_YELLOW, "Checked %s, not with the recorder: %s.",
                  report->engine == ENGINE_TSAN ? "under ThreadSanitizer"
                                                : "by real threads and imports",
                  report->engine_note);
    if (report->interrupted)
        page_line(&out, TINT_YELLOW, "The check was interrupted.");
    print_counts(checked.plan, &total);
    print_conclusion(&out, &total);
}
