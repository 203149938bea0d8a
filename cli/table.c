#include "cli/table.h"

#include "cli/memory.h"
#include "cli/output.h"
#include "stress/calls/text.h"

#include <stdlib.h>
#include <string.h>

enum { GUTTER = 2 };

typedef struct cell {
    char *text; /* escaped */
    size_t width;
} cell;

static cell escaped_cell(const char *text)
{
    cell made;
    size_t size;
    FILE *stream = allocated(open_memstream(&made.text, &size));
    made.width = text_write(stream, text, strlen(text), TEXT_LINE);
    made.text = allocated(text_finish(stream, &made.text));
    return made;
}

void table_cell(table *rows, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = formatted(format, arguments);
    va_end(arguments);

    rows->cells = allocated(reallocarray(rows->cells, rows->count + 1, sizeof(cell)));
    rows->cells[rows->count++] = escaped_cell(text);
    free(text);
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

    size_t owed = 0; /* blanks are held back, so that no line ends in them */
    for (size_t i = 0; i < rows->count; i++) {
        const cell *each = &rows->cells[i];
        size_t padding = widths[i % columns] - each->width;
        size_t before = rows->alignments[i % columns] == 'r' ? padding : 0;
        owed += before;
        if (*each->text) {
            fprintf(output(), "%*s%s", (int)owed, "", each->text);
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
