/* From a file of calls to its lines. */
#include "stress/calls/script.h"
#include "stress/calls/text.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

static const char byte_order_mark[] = "\xEF\xBB\xBF";

/* After the first word, # must stand alone, so that #ff8800 can be an argument. */
static void cut_comment(char *line)
{
    char *end = line;
    for (char *at = line; *(at += strspn(at, BLANKS)); at = end) {
        char *next = at + (word_end(at) - at);
        if (*at == '#' && (end == line || next == at + 1))
            break;
        end = next;
    }
    *end = '\0';
}

static bool add_line(script *calls, char *line, size_t length, const char *origin, problem *why)
{
    if (strlen(line) < length)
        return problem_set(why, PROBLEM_USAGE,
                           "%s: there is a NUL byte, as in UTF-16; save the file as UTF-8", origin);
    if (strncmp(line, byte_order_mark, strlen(byte_order_mark)) == 0)
        line += strlen(byte_order_mark);
    line += strspn(line, BLANKS);
    cut_comment(line);
    if (text_span(line, strlen(line), TEXT_UNICODE) < strlen(line))
        return problem_set(why, PROBLEM_USAGE, "%s: <%.200s> is not UTF-8; save the file as UTF-8",
                           origin, line);
    return !*line || script_add(calls, line, origin, why);
}

/* Copies one line, whether LF, CR LF or CR ends it. It stops at a NUL too, since /dev/zero has no
 * end. Gives false after the last. */
static bool copy_line(FILE *in, FILE *out)
{
    int byte;
    while ((byte = getc(in)) != EOF && byte != '\n' && byte != '\r' && putc(byte, out) > 0)
        continue;
    if (byte == '\r' && (byte = getc(in)) != '\n')
        ungetc(byte, in);
    return byte != EOF;
}

static bool cannot_read(const char *path, problem *why)
{
    return problem_set(why, PROBLEM_USAGE, "cannot read the calls in %s: %s", path,
                       strerror(errno));
}

static bool read_lines(script *calls, FILE *in, const char *path, problem *why)
{
    bool ok = true;
    bool more = true;
    for (size_t number = 1; ok && more; number++) {
        char *line;
        size_t length;
        FILE *out = open_memstream(&line, &length);
        if (!out)
            return problem_no_memory(why);
        more = copy_line(in, out);
        ok = !ferror(in) || cannot_read(path, why);
        if (!text_finish(out, &line))
            return problem_no_memory(why);
        char origin[PATH_MAX + 32];
        snprintf(origin, sizeof origin, "%s:%zu", path, number);
        ok = ok && add_line(calls, line, length, origin, why);
        free(line);
    }
    return ok;
}

bool script_read(script *calls, const char *path, problem *why)
{
    FILE *in = fopen(path, "re");
    if (!in)
        return cannot_read(path, why);
    size_t before = calls->count;
    bool ok = read_lines(calls, in, path, why);
    fclose(in);
    return ok && (calls->count > before ||
                  problem_set(why, PROBLEM_USAGE, "there are no calls in %s", path));
}
