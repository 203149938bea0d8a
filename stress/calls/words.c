#include "stress/calls/words.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

static bool is_escape(const char *at, char quote)
{
    if (*at != '\\' || quote == '\'')
        return false;
    return !quote || at[1] == '"' || at[1] == '\\';
}

/* Copies one word without its quoting, and moves both pointers past it. */
static bool copy_word(const char **from, char **to, problem *why)
{
    const char *at = *from;
    char quote = 0;
    for (; *at && (quote || !strchr(BLANKS, *at)); at++) {
        if (is_escape(at, quote)) {
            if (!*++at)
                return problem_set(why, PROBLEM_USAGE, "nothing follows the last backslash");
            *(*to)++ = *at;
        } else if (*at == quote) {
            quote = 0;
        } else if (!quote && (*at == '\'' || *at == '"')) {
            quote = *at;
        } else {
            *(*to)++ = *at;
        }
    }
    if (quote)
        return problem_set(why, PROBLEM_USAGE, "a %c quote is not closed", quote);
    *(*to)++ = '\0';
    *from = at;
    return true;
}

bool words_split(const char *line, words *list, problem *why)
{
    /* A word and the blank after it take two characters or more, and unquoting never adds one. */
    size_t length = strlen(line);
    size_t most = length / 2 + 1;
    *list = (words){.items = malloc(most * sizeof(char *) + length + 1)};
    if (!list->items)
        return problem_no_memory(why);

    char *text = (char *)(list->items + most);
    while (*(line += strspn(line, BLANKS))) {
        list->items[list->count++] = text;
        if (!copy_word(&line, &text, why)) {
            free(list->items);
            *list = (words){0};
            return false;
        }
    }
    return true;
}

bool words_select(words globs, const char *name)
{
    for (size_t i = 0; i < globs.count; i++)
        if (fnmatch(globs.items[i], name, FNM_CASEFOLD) == 0)
            return true;
    return globs.count == 0;
}

const char *word_end(const char *at)
{
    for (char quote = 0; *at && (quote || !strchr(BLANKS, *at)); at++) {
        if (is_escape(at, quote) && at[1])
            at++;
        else if (*at == quote)
            quote = 0;
        else if (!quote && (*at == '\'' || *at == '"'))
            quote = *at;
    }
    return at;
}

void word_write(FILE *out, const char *word)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
                                "_-+.,/:@%";
    if (*word && !word[strspn(word, plain)]) {
        fputs(word, out);
    } else if (strchr(word, '\'') && !strpbrk(word, "\"\\$`!")) {
        fprintf(out, "\"%s\"", word);
    } else {
        fputc('\'', out);
        for (; *word; word++)
            fputs(*word == '\'' ? "'\\''" : (char[]){*word, '\0'}, out);
        fputc('\'', out);
    }
}
