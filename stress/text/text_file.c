#include "stress/text/text_file.h"

#include "stress/text/lines.h"
#include "stress/text/text.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_MEGABYTES = 64 };

static bool copy_lines(line_reader *in, FILE *out, problem *why)
{
    char *line;
    while (lines_next(in, &line, why)) {
        if (!line)
            return true;
        fprintf(out, "%s\n", line);
        if (ftell(out) > MOST_MEGABYTES << 20)
            return problem_set(why, PROBLEM_USAGE, "the limit is %d MB", MOST_MEGABYTES);
    }
    return false;
}

static char *read_text(int descriptor, problem *why)
{
    char *text = NULL;
    size_t size;
    line_reader *in = lines_open(descriptor);
    FILE *out = open_memstream(&text, &size);
    bool ok = in && out ? copy_lines(in, out, why) : problem_no_memory(why);
    lines_close(in);
    if (out && !(text = text_finish(out, &text)))
        problem_no_memory(why);
    if (ok)
        return text;
    free(text);
    return NULL;
}

char *text_file_read(const char *path, const char *contents, problem *why)
{
    char *text = NULL;
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        problem_set(why, PROBLEM_USAGE, "%s", strerror(errno));
    } else {
        text = read_text(descriptor, why);
        close(descriptor);
    }
    if (!text)
        problem_within(why, "cannot read %s in %s", contents, path);
    return text;
}
