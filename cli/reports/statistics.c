#include "cli/reports/statistics.h"

#include "cli/print/json.h"
#include "cli/print/output.h"
#include "cli/print/table.h"

#include <inttypes.h>

static void add_count_and_time(table *rows, uint64_t count, uint64_t nanoseconds)
{
    table_cell(rows, "%" PRIu64, count);
    table_cell(rows, "%.1f", (double)nanoseconds / 1e6);
}

void print_statistics(const statistics *taken)
{
    if (taken->count == 0)
        return;
    table rows = {.alignments = "lrrrrrr"};
    table_headings(&rows, (const char *[]){"NAME", "CALLS", "HELD ms", "WAITS", "WAITED ms",
                                           "WAITS CAUSED", "CAUSED ms"});
    for (const struct statistic *row = taken->rows; row < taken->rows + taken->count; row++) {
        table_cell(&rows, "%s", row->name);
        add_count_and_time(&rows, row->counts.calls, row->counts.held_ns);
        add_count_and_time(&rows, row->counts.waits, row->counts.waited_ns);
        add_count_and_time(&rows, row->counts.waits_caused, row->counts.caused_ns);
    }
    fputc('\n', output());
    table_print(&rows);
    for (const struct statistic *row = taken->rows; row < taken->rows + taken->count; row++)
        if (row->counts.is_lane)
            print_line("%s changed mode %" PRIu64 " times.",
                       row == taken->rows ? "The lane" : row->name, row->counts.mode_changes);
}

json_t *json_statistics(const statistics *taken)
{
    json_t *rows = json_array();
    for (const struct statistic *row = taken->rows; row < taken->rows + taken->count; row++) {
        const lw_stats *counts = &row->counts;
        json_array_append_new(rows, json_pack("{so sb sI sI sI sI sI sI sI}",                   //
                                              "name", json_text(row->name),                     //
                                              "lane", counts->is_lane,                          //
                                              "calls", (json_int_t)counts->calls,               //
                                              "held_ns", (json_int_t)counts->held_ns,           //
                                              "waits", (json_int_t)counts->waits,               //
                                              "waited_ns", (json_int_t)counts->waited_ns,       //
                                              "waits_caused", (json_int_t)counts->waits_caused, //
                                              "caused_ns", (json_int_t)counts->caused_ns,       //
                                              "mode_changes", (json_int_t)counts->mode_changes));
    }
    return rows;
}
