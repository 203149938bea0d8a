#include "cli/print/table.h"

#include "cli/memory.h"
#include "cli/print/escape.h"
#include "cli/print/output.h"

#include <stdlib.h>
#include <string.h>

enum { GUTTER = 2 };

typedef struct cell {
    char *text; /* escaped */
    size_t width;
    tint colour;
} cell;

void table_cell(table *rows, const char *format, ...)
{
    rows->cells = allocated(reallocarray(rows->cells, rows->count + 1, sizeof(cell)));
    cell *added = &rows->cells[rows->count++];
    added->colour = TINT_NONE;

    va_list arguments;
    va_start(arguments, format);
    added->text = escaped_format(format, arguments, &added->width);
    va_end(arguments);
}

void table_tint(table *rows, tint colour)
{
    rows->cells[rows->count - 1].colour = colour;
}

void table_headings(table *rows, const char *const *headings)
{
    for (size_t i = 0; rows->alignments[i]; i++)
        table_cell(rows, "%s", headings[i]);
}

void table_print(table *rows)
{
    size_t columns = strlen(rows->alignments);
    size_t *widths = allocated(calloc(columns, sizeof *widths));
    for (size_t i = 0; i < rows->count; i++)
        if (rows->cells[i].width > widths[i % columns])
            widths[i % columns] = rows->cells[i].width;

    page out = page_on(output());
    size_t owed = 0; /* blanks are held back, so that no line ends in them */
    for (size_t i = 0; i < rows->count; i++) {
        const cell *each = &rows->cells[i];
        size_t padding = widths[i % columns] - each->width;
        size_t before = rows->alignments[i % columns] == 'r' ? padding : 0;
        owed += before;
        if (*each->text) {
            fprintf(output(), "%*s", (int)owed, "");
            page_tinted(&out, each->colour, each->text);
            owed = 0;
        }
        owed += padding - before + GUTTER;
        if ((i + 1) % columns == 0) {
            fputc('\n', output());
            owed = 0;
        }
        free(each->text);
    }
    free(widths);
    free(rows->cells);
    *rows = (table){.alignments = rows->alignments};
}
