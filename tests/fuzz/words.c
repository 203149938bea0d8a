/* A call on one line, and a file of them. */
#include "stress/calls/script.h"
#include "stress/text/lines.h"
#include "tests/fuzz/fuzz.h"

#include <sys/mman.h>
#include <unistd.h>

static char *join(words list)
{
    char *line;
    size_t length;
    FILE *out = open_memstream(&line, &length);
    for (size_t i = 0; i < list.count; i++) {
        fputs(" ''", out);
        for (const char *at = list.items[i]; *at; at++)
            fprintf(out, "\\%c", *at);
    }
    fclose(out);
    return line;
}

/* The words, escaped and joined, split into the same words. */
static void check_words(const char *text)
{
    words first;
    words second;
    problem why;
    if (!words_split(text, &first, &why)) {
        REQUIRE(why.kind == PROBLEM_USAGE && strpbrk(text, "'\"\\"));
        return;
    }
    char *line = join(first);
    REQUIRE(words_split(line, &second, &why) && second.count == first.count);
    for (size_t i = 0; i < first.count; i++)
        REQUIRE(strcmp(first.items[i], second.items[i]) == 0);
    free(second.items);
    free(line);
    free(first.items);
}

/* The words of a line that is accepted end where word_end says. */
static void check_line(script *calls, char *line)
{
    problem why;
    REQUIRE(!strpbrk(line, "\r\n"));
    words split;
    if (!script_trim(&line, &why) || !script_add(calls, line, NULL, &why))
        return;
    REQUIRE(words_split(line, &split, &why));
    const char *at = line;
    for (size_t i = 0; i < split.count; i++) {
        REQUIRE(*at);
        at = word_end(at + strspn(at, BLANKS));
    }
    REQUIRE(!*at);
    free(split.items);
}

static void check_file(const char *bytes, size_t length)
{
    int descriptor = memfd_create("calls", 0);
    REQUIRE(pwrite(descriptor, bytes, length, 0) == (ssize_t)length);
    line_reader *in = lines_open(descriptor);
    script calls = {0};
    problem why;
    for (char *line; lines_next(in, &line, &why) && line;)
        check_line(&calls, line);
    script_free(&calls);
    lines_close(in);
    close(descriptor);
}

void fuzz(lw_vm *vm, char *text, size_t length)
{
    (void)vm;
    check_words(text);
    check_file(text, length);
}
