/* JUnit XML: a suite for each plugin, and a case for each procedure. A case fails, or is an error,
 * just when its procedure would make the exit status 1, or 3. */
#include "cli/check/report.h"

#include "cli/memory.h"
#include "cli/print/escape.h"
#include "cli/print/output.h"

#include <inttypes.h>
#include <libxml/xmlwriter.h>
#include <stdlib.h>

typedef enum standing { PASSED, FAILED, UNTESTED, STANDINGS } standing;

static standing standing_of(const check_procedure *procedure)
{
    if (!procedure->claims || procedure->verdict == VERDICT_CLEAN)
        return PASSED;
    return procedure->verdict == VERDICT_UNSAFE ? FAILED : UNTESTED;
}

/* XML has no way to write most control characters, even as references. */
static void write_attribute(xmlTextWriter *xml, const char *name, const char *text)
{
    char *safe = escaped(text, NULL);
    xmlTextWriterWriteAttribute(xml, BAD_CAST name, BAD_CAST safe);
    free(safe);
}

static void write_counts(xmlTextWriter *xml, const check_plugin *plugins, size_t count)
{
    size_t totals[STANDINGS] = {0};
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < plugins[i].procedure_count; k++)
            totals[standing_of(&plugins[i].procedures[k])]++;
    xmlTextWriterWriteFormatAttribute(xml, BAD_CAST "tests", "%zu",
                                      totals[PASSED] + totals[FAILED] + totals[UNTESTED]);
    xmlTextWriterWriteFormatAttribute(xml, BAD_CAST "failures", "%zu", totals[FAILED]);
    xmlTextWriterWriteFormatAttribute(xml, BAD_CAST "errors", "%zu", totals[UNTESTED]);
}

static const char *headline(const check_procedure *procedure)
{
    for (size_t i = 0; i < procedure->finding_count; i++)
        if (procedure->findings[i].certain && !procedure->findings[i].accepted)
            return procedure->findings[i].summary;
    return procedure->advice ? procedure->advice : check_verdict_name(procedure->verdict);
}

static void write_case(xmlTextWriter *xml, check_outcome checked, const check_plugin *plugin,
                       const check_procedure *procedure)
{
    static const char *const elements[] = {
        [PASSED] = "system-out", [FAILED] = "failure", [UNTESTED] = "error"};
    standing result = standing_of(procedure);
    char *details = describe_procedure(checked, procedure);
    xmlTextWriterStartElement(xml, BAD_CAST "testcase");
    write_attribute(xml, "classname", plugin->path);
    write_attribute(xml, "name", procedure->name);
    if (result != PASSED || *details) {
        xmlTextWriterStartElement(xml, BAD_CAST elements[result]);
        if (result != PASSED) {
            write_attribute(xml, "type", check_verdict_name(procedure->verdict));
            write_attribute(xml, "message", headline(procedure));
        }
        xmlTextWriterWriteString(xml, BAD_CAST details);
        xmlTextWriterEndElement(xml);
    }
    xmlTextWriterEndElement(xml);
    free(details);
}

static void write_property(xmlTextWriter *xml, const char *name, const char *value)
{
    if (!value)
        return;
    xmlTextWriterStartElement(xml, BAD_CAST "property");
    write_attribute(xml, "name", name);
    write_attribute(xml, "value", value);
    xmlTextWriterEndElement(xml);
}

static void write_properties(xmlTextWriter *xml, check_outcome checked, const check_plugin *plugin)
{
    char seed[32];
    snprintf(seed, sizeof seed, "%" PRIu64, checked.plan->seed);
    char *remedy = describe_remedy(plugin);
    char *line = policy_line(checked.report->overrides);
    xmlTextWriterStartElement(xml, BAD_CAST "properties");
    write_property(xml, "seed", seed);
    write_property(xml, "override", remedy);
    write_property(xml, "policy_line", line);
    xmlTextWriterEndElement(xml);
    free(remedy);
    free(line);
}

static void write_suite(xmlTextWriter *xml, check_outcome checked, const check_plugin *plugin)
{
    xmlTextWriterStartElement(xml, BAD_CAST "testsuite");
    write_attribute(xml, "name", plugin->path);
    write_counts(xml, plugin, 1);
    write_properties(xml, checked, plugin);
    for (size_t i = 0; i < plugin->procedure_count; i++)
        write_case(xml, checked, plugin, &plugin->procedures[i]);
    xmlTextWriterEndElement(xml);
}

void write_check_junit(FILE *out, check_outcome checked)
{
    const check_report *report = checked.report;
    xmlBuffer *buffer = allocated(xmlBufferCreate());
    xmlTextWriter *xml = allocated(xmlNewTextWriterMemory(buffer, 0));
    xmlTextWriterSetIndent(xml, 1);
    xmlTextWriterStartDocument(xml, NULL, "UTF-8", NULL);
    xmlTextWriterStartElement(xml, BAD_CAST "testsuites");
    write_attribute(xml, "name", "laneway check");
    write_counts(xml, report->plugins, report->plugin_count);
    for (size_t i = 0; i < report->plugin_count; i++)
        write_suite(xml, checked, &report->plugins[i]);
    xmlTextWriterEndDocument(xml);
    xmlFreeTextWriter(xml);
    xmlBufferDump(out, buffer);
    xmlBufferFree(buffer);
}
