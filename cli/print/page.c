#include "cli/print/page.h"

#include "cli/memory.h"
#include "cli/print/escape.h"
#include "cli/print/terminal.h"

#include <stdlib.h>
#include <string.h>

enum { USUAL_WIDTH = 100, NARROWEST = 40, INDENT = 4, DIVIDER = sizeof " | " - 1, HANG = 2 };

page page_on(FILE *stream)
{
    size_t width = terminal_width(stream);
    const char *refusal = getenv("NO_COLOR");
    return (page){.stream = stream,
                  .width = width >= NARROWEST ? width : USUAL_WIDTH,
                  .coloured = is_capable_terminal(stream) && !(refusal && *refusal)};
}

void page_tinted(const page *out, tint colour, const char *safe)
{
    static const char *const codes[] = {
        [TINT_BOLD] = "1", [TINT_RED] = "1;31", [TINT_GREEN] = "32", [TINT_YELLOW] = "33"};
    if (out->coloured && colour != TINT_NONE)
        fprintf(out->stream, "\033[%sm%s\033[0m", codes[colour], safe);
    else
        fputs(safe, out->stream);
}

void page_line(const page *out, tint colour, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *safe = escaped_format(format, arguments, NULL);
    va_end(arguments);
    page_tinted(out, colour, safe);
    fputc('\n', out->stream);
    free(safe);
}

static size_t columns_of(const char *safe, size_t length)
{
    size_t columns;
    char *part = allocated(strndup(safe, length));
    free(escaped(part, &columns));
    free(part);
    return columns;
}

/* Writes as much of the escaped text as fits, up to a blank if there is one, and moves past it.
 * Gives the columns that it took. */
static size_t write_piece(FILE *stream, const char **safe, size_t width)
{
    const char *text = *safe;
    size_t end = 0;
    size_t blank = 0;
    for (size_t columns = 0, size; text[end]; end += size) {
        for (size = 1; ((unsigned char)text[end + size] & 0xC0) == 0x80;)
            size++;
        blank = text[end] == ' ' ? end : blank;
        columns += size == 1 ? 1 : columns_of(text + end, size);
        if (columns > width && end > 0)
            break;
    }
    end = text[end] && blank ? blank : end;
    fwrite(text, 1, end, stream);
    *safe = text + end + (text[end] == ' ');
    return columns_of(text, end);
}

void page_paragraph(const page *out, const char *text)
{
    char *safe = escaped(text, NULL);
    for (const char *rest = safe; *rest; fputc('\n', out->stream)) {
        fprintf(out->stream, "%*s", INDENT, "");
        write_piece(out->stream, &rest, out->width - INDENT);
    }
    free(safe);
}

void page_fit_columns(const page *out, size_t widths[2])
{
    size_t room = out->width - INDENT - DIVIDER;
    for (size_t i = 0; i < 2; i++) {
        size_t other = widths[!i] < room / 2 ? widths[!i] : room / 2;
        size_t most = room - (i ? widths[0] : other);
        widths[i] = widths[i] < most ? widths[i] : most;
    }
}

void page_in_columns(const page *out, const size_t widths[2], const char *left, const char *right)
{
    char *safe[] = {escaped(left, NULL), escaped(right, NULL)};
    const char *rest[] = {safe[0], safe[1]};
    for (size_t hang = 0; *rest[0] || *rest[1]; hang = HANG) {
        fprintf(out->stream, "%*s", (int)(INDENT + hang), "");
        size_t used = hang + write_piece(out->stream, &rest[0], widths[0] - hang);
        fprintf(out->stream, "%*s |%*s", (int)(widths[0] - used), "", *rest[1] ? (int)hang + 1 : 0,
                "");
        write_piece(out->stream, &rest[1], widths[1] - hang);
        fputc('\n', out->stream);
    }
    free(safe[0]);
    free(safe[1]);
}

void page_rule(const page *out, const size_t widths[2])
{
    fprintf(out->stream, "%*s", INDENT, "");
    for (size_t i = 0; i < widths[0] + DIVIDER + widths[1]; i++)
        fputc(i == widths[0] + 1 ? '+' : '-', out->stream);
    fputc('\n', out->stream);
}
