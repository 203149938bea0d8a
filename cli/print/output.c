#include "cli/print/output.h"

#include "cli/memory.h"
#include "cli/print/escape.h"
#include "cli/print/json.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static FILE *report_stream;
static bool to_terminal;
static bool is_series;
static size_t answered_line;
static bool json_chosen;
static bool json_printed; /* a failure after the report must not add a second object */

static void *allocate_for_json(size_t size)
{
    return allocated(malloc(size));
}

bool output_open(void)
{
    json_set_alloc_funcs(allocate_for_json, free);
    setvbuf(stdout, NULL, _IOLBF, 0);
    setvbuf(stderr, NULL, _IOLBF, 0);

    int descriptor = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    report_stream = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    if (!report_stream) {
        remark("cannot write to standard output: %s", strerror(errno));
        return false;
    }
    to_terminal = isatty(descriptor);
    /* Otherwise a pipe or a file could get the number of a standard stream that is closed. */
    int spare;
    while ((spare = open("/dev/null", O_RDWR)) >= 0 && spare <= STDERR_FILENO)
        continue;
    close(spare);
    return dup2(STDERR_FILENO, STDOUT_FILENO) >= 0;
}

exit_status output_close(exit_status status)
{
    bool lost_earlier = ferror(report_stream);
    if (fclose(report_stream) != 0)
        remark("cannot write to standard output: %s", strerror(errno));
    else if (lost_earlier)
        remark("cannot write to standard output");
    else
        return status;
    return EXIT_TROUBLE;
}

FILE *output(void)
{
    return report_stream;
}

bool output_is_terminal(void)
{
    return to_terminal;
}

void output_hand_back(void)
{
    dup2(fileno(report_stream), STDOUT_FILENO);
}

void output_choose_json(void)
{
    json_chosen = true;
}

bool output_is_json(void)
{
    return json_chosen;
}

void output_choose_series(void)
{
    is_series = true;
}

void output_answer_line(size_t number)
{
    answered_line = number;
}

__attribute__((format(printf, 2, 0))) static void write_line(FILE *stream, const char *format,
                                                             va_list arguments)
{
    char *safe = escaped_format(format, arguments, NULL);
    fprintf(stream, "%s\n", safe);
    free(safe);
}

void print_line(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    write_line(report_stream, format, arguments);
    va_end(arguments);
}

void print_indented(const char *indent, const char *lines)
{
    for (size_t length; *lines; lines += length + (lines[length] == '\n')) {
        length = strcspn(lines, "\n");
        print_line("%s%.*s", length ? indent : "", (int)length, lines);
    }
}

void print_json(json_t *report)
{
    if (answered_line)
        json_object_set_new(report, "line", json_integer((json_int_t)answered_line));
    if (is_series)
        json_write_line(report_stream, report);
    else
        json_write(report_stream, report);
    json_printed = !is_series;
}

void remark(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (is_series)
        fflush(report_stream);
    fputs("laneway: ", stderr);
    if (answered_line)
        fprintf(stderr, "line %zu: ", answered_line);
    write_line(stderr, format, arguments);
    va_end(arguments);
}

exit_status fail_with(const problem *why)
{
    remark("%s", why->text);
    if (json_chosen && !json_printed)
        print_json(json_pack("{so}", "error", json_problem(why)));
    return EXIT_TROUBLE;
}

exit_status fail(problem_kind kind, const char *format, ...)
{
    problem why = {.kind = kind};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(why.text, sizeof why.text, format, arguments);
    va_end(arguments);
    return fail_with(&why);
}
