/* Tables for people. Cells are added row by row, the headings first, and are escaped:
 *
 *     table costs = {.alignments = "lr"};
 *     table_headings(&costs, (const char *[]){"CASE", "NS"});
 *     table_cell(&costs, "%s", name);
 *     table_cell(&costs, "%.1f", nanoseconds);
 *     table_print(&costs);
 */
#ifndef CLI_PRINT_TABLE_H
#define CLI_PRINT_TABLE_H

#include "cli/print/page.h"

#include <stddef.h>

typedef struct table {
    const char *alignments; /* 'l' or 'r' for each column */
    struct cell *cells;
    size_t count;
} table;

/* Adds a row of as many texts as there are columns. */
void table_headings(table *rows, const char *const *headings);

PRINTF_LIKE(2) void table_cell(table *rows, const char *format, ...);

/* Colours the latest cell. */
void table_tint(table *rows, tint colour);

/* Prints the table to output(), and empties it. */
void table_print(table *rows);

#endif
