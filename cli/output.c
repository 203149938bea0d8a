#include "cli/output.h"

#include "cli/json.h"
#include "cli/memory.h"
#include "stress/calls/text.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static FILE *report_stream;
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
    return dup2(STDERR_FILENO, STDOUT_FILENO) >= 0 || freopen("/dev/null", "w", stdout);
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

void output_choose_json(void)
{
    json_chosen = true;
}

bool output_is_json(void)
{
    return json_chosen;
}

/* Frees the text. */
static void write_line(FILE *stream, char *text)
{
    text_write(stream, text, strlen(text), TEXT_LINE);
    fputc('\n', stream);
    free(text);
}

void print_line(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    write_line(report_stream, formatted(format, arguments));
    va_end(arguments);
}

void print_json(json_t *report)
{
    json_dumpf(allocated(report), report_stream, JSON_INDENT(2) | JSON_ENSURE_ASCII);
    fputc('\n', report_stream);
    json_decref(report);
    json_printed = true;
}

void remark(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("laneway: ", stderr);
    write_line(stderr, formatted(format, arguments));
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
