#include "cli/shell/tab.h"

#include "cli/memory.h"
#include "cli/print/page.h"
#include "cli/shell/completion.h"
#include "stress/text/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_SHOWN = 300, GUTTER = 2 };

static char *last_word(char *text)
{
    for (char *at = text;;) {
        at += strspn(at, BLANKS);
        char *end = at + (word_end(at) - at);
        if (!*end)
            return at;
        at = end;
    }
}

/* The choices are sorted, so the first and the last differ soonest. */
static size_t common_length(words choices)
{
    const char *first = choices.items[0];
    const char *last = choices.items[choices.count - 1];
    size_t length = 0;
    while (first[length] &&
           tolower((unsigned char)first[length]) == tolower((unsigned char)last[length]))
        length++;
    return character_start(first, length);
}

static void replace_word(EditLine *line, const char *typed, const char *word, size_t length,
                         bool is_whole)
{
    char *quoted = allocated(calloc(length + 1, 2));
    char *end = quoted;
    for (size_t i = 0; i < length; i++) {
        if (strchr(BLANKS "'\"\\", word[i]))
            *end++ = '\\';
        *end++ = word[i];
    }
    if (is_whole)
        *end = ' ';
    el_deletestr(line, (int)mbstowcs(NULL, typed, 0));
    el_insertstr(line, quoted);
    free(quoted);
}

/* Cuts each choice after the dot that follows what is typed, so that a namespace shows once. */
static size_t group(words choices, size_t typed, const char **groups)
{
    size_t count = 0;
    for (size_t i = 0; i < choices.count; i++) {
        char *dot = strchr(choices.items[i] + typed, '.');
        if (dot && !strchr(choices.items[i], '/') && !strstr(dot, ".so."))
            dot[1] = '\0';
        if (count == 0 || strcmp(groups[count - 1], choices.items[i]) != 0)
            groups[count++] = choices.items[i];
    }
    return count;
}

static void show_choices(FILE *screen, words choices, size_t typed)
{
    const char **groups = allocated(calloc(choices.count, sizeof *groups));
    size_t count = group(choices, typed, groups);
    size_t shown = count < MOST_SHOWN ? count : MOST_SHOWN;
    size_t width = GUTTER;
    for (size_t i = 0; i < shown; i++)
        width = strlen(groups[i]) + GUTTER > width ? strlen(groups[i]) + GUTTER : width;
    size_t room = page_on(screen).width;
    size_t columns = room > width ? room / width : 1;
    for (size_t i = 0; i < shown; i++) {
        bool is_last = (i + 1) % columns == 0 || i + 1 == shown;
        fprintf(screen, "%s%-*s", i % columns ? "" : "\n", is_last ? 0 : (int)width, groups[i]);
    }
    if (shown < count)
        fprintf(screen, "\nand %zu more", count - shown);
    fputc('\n', screen);
    free(groups);
}

static unsigned char choose(EditLine *line, FILE *screen, words choices, const char *typed,
                            const char *start)
{
    if (choices.count == 0)
        return CC_ERROR;
    const char *first = choices.items[0];
    size_t length = common_length(choices);
    if (choices.count > 1 && length <= strlen(start)) {
        show_choices(screen, choices, strlen(start));
        return CC_REDISPLAY;
    }
    replace_word(line, typed, first, length, choices.count == 1 && first[length - 1] != '/');
    return CC_REFRESH;
}

unsigned char tab_complete(EditLine *line, FILE *screen, shell *self)
{
    const LineInfo *info = el_line(line);
    char *text = allocated(strndup(info->buffer, (size_t)(info->cursor - info->buffer)));
    const char *typed = last_word(text);
    words all;
    problem ignored;
    unsigned char outcome = CC_ERROR;
    if (words_split(text, &all, &ignored)) {
        words earlier = {all.items, all.count - (*typed != '\0')};
        const char *start = *typed ? all.items[earlier.count] : "";
        words choices = completions(self, earlier, start);
        outcome = choose(line, screen, choices, typed, start);
        for (size_t i = 0; i < choices.count; i++)
            free(choices.items[i]);
        free(choices.items);
    }
    free(all.items);
    free(text);
    return outcome;
}
