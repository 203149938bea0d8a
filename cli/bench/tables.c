/* A suite's report: as tables for a terminal or for Markdown. */
#include "cli/bench/report.h"
#include "cli/print/amount.h"
#include "cli/print/output.h"
#include "cli/print/table.h"
#include "stress/count.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

/* A table in either form. Every text in it is the suites' own. */
typedef struct sheet {
    table rows;
    bool markdown;
    size_t line;
    size_t column;
} sheet;

static void put(sheet *out, const char *text)
{
    const char *alignments = out->rows.alignments;
    size_t width = strlen(alignments);
    char cell[128];
    snprintf(cell, sizeof cell, "%s", text);
    bool is_heading = out->line == 0;
    bool ends_line = ++out->column == width;
    if (ends_line) {
        out->column = 0;
        out->line++;
    }
    if (is_heading && isalpha((unsigned char)*text))
        for (size_t i = 0; cell[i] && (i == 0 || !out->markdown); i++)
            cell[i] = (char)toupper((unsigned char)cell[i]);

    if (!out->markdown) {
        table_cell(&out->rows, "%s", cell);
        return;
    }
    fprintf(output(), "| %s %s", cell, ends_line ? "|\n" : "");
    for (size_t i = 0; is_heading && ends_line && i < width; i++)
        fprintf(output(), "|--%c%s", alignments[i] == 'r' ? ':' : '-', i + 1 < width ? "" : "|\n");
}

static void finish(sheet *out)
{
    table_print(&out->rows);
    fputc('\n', output());
}

static void print_rows(const bench_report *report, bool markdown)
{
    static const char *const headings[] = {"case", "median", "against", "", "ratio", "goal"};
    sheet out = {{.alignments = "lrlrrl"}, .markdown = markdown};
    for (size_t i = 0; i < COUNT(headings); i++)
        put(&out, headings[i]);
    for (const bench_row *row = report->rows; row < report->rows + report->count; row++) {
        char goal[48] = "";
        if (row->bound != BENCH_NO_GOAL)
            snprintf(goal, sizeof goal, "%s %g: %s",
                     row->bound == BENCH_AT_MOST ? "at most" : "at least", row->goal,
                     bench_row_meets_goal(row) ? "met" : "MISSED");
        put(&out, row->subject);
        put(&out, amount_of(row->value, row->unit).text);
        put(&out, row->reference);
        put(&out, amount_of(*row->reference ? row->reference_value : NAN, row->unit).text);
        put(&out, amount_of(*row->reference ? bench_row_figure(row) : NAN, "").text);
        put(&out, goal);
    }
    finish(&out);
}

static void print_grid(const bench_grid *grid, bool markdown)
{
    bool grows = grid->series->needs > 0;
    char alignments[1 + MOST_COLUMNS + 2 + 1] = "l";
    memset(alignments + 1, 'r', grid->width + (grows ? 2 : 0));
    sheet out = {{.alignments = alignments}, .markdown = markdown};
    put(&out, grid->heading);
    for (size_t i = 0; i < grid->width; i++)
        put(&out, grid->columns[i]);
    if (grows) {
        put(&out, "growth");
        put(&out, "needs");
    }
    for (const bench_series *series = grid->series; series < grid->series + grid->count; series++) {
        put(&out, series->subject);
        for (size_t i = 0; i < grid->width; i++)
            put(&out, amount_of(series->values[i], series->unit).text);
        if (grows) {
            char needs[16];
            snprintf(needs, sizeof needs, "%g", series->needs);
            put(&out, amount_of(series->growth, "").text);
            put(&out, needs);
        }
    }
    finish(&out);
}

void print_suite(const bench_suite *suite, const bench_report *report, bool markdown)
{
    fprintf(output(), markdown ? "### %s\n\n" : "%s\n", suite->title);
    if (report->count > 0)
        print_rows(report, markdown);
    for (size_t i = 0; i < report->grid_count; i++)
        print_grid(&report->grids[i], markdown);
    fflush(output());
}
