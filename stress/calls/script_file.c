/* From a file of calls to its lines. */
#include "stress/calls/script.h"
#include "stress/text/lines.h"
#include "stress/text/text.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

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

bool script_trim(char **line, problem *why)
{
    *line += strspn(*line, BLANKS);
    cut_comment(*line);
    size_t length = strlen(*line);
    return text_span(*line, length, TEXT_UNICODE) == length ||
           problem_set(why, PROBLEM_USAGE, "<%.200s> is not UTF-8; save the file as UTF-8", *line);
}

static bool read_lines(script *calls, line_reader *in, const char *path, problem *why)
{
    for (size_t number = 1;; number++) {
        char origin[PATH_MAX + 32];
        snprintf(origin, sizeof origin, "%s:%zu", path, number);
        char *line;
        if (!lines_next(in, &line, why) || (line && !script_trim(&line, why)))
            return problem_within(why, "%s", origin);
        if (!line)
            return true;
        if (*line && !script_add(calls, line, origin, why))
            return false;
    }
}

bool script_read(script *calls, const char *path, problem *why)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return problem_set(why, PROBLEM_USAGE, "cannot read the calls in %s: %s", path,
                           strerror(errno));
    size_t before = calls->count;
    line_reader *in = lines_open(descriptor);
    bool ok = in ? read_lines(calls, in, path, why) : problem_no_memory(why);
    lines_close(in);
    close(descriptor);
    return ok && (calls->count > before ||
                  problem_set(why, PROBLEM_USAGE, "there are no calls in %s", path));
}
