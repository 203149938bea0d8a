/* A call on one line. Its words, escaped and joined, split into the same words. */
#include "stress/calls/words.h"
#include "tests/fuzz/fuzz.h"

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

void fuzz(lw_vm *vm, char *text, size_t length)
{
    (void)vm, (void)length;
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
