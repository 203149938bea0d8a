#include "stress/text/words.h"

#include "stress/count.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

static bool is_escape(const char *at, char quote)
{
    if (*at != '\\' || quote == '\'')
        return false;
    return !quote || at[1] == '"' || at[1] == '\\';
}

/* How many characters from `at` mean only themselves. */
static size_t plain_length(const char *at, char quote)
{
    if (quote)
        return strcspn(at, quote == '"' ? "\"\\" : "'");
    return strcspn(at, BLANKS "'\"\\");
}

static bool ends_word(char character, char quote)
{
    return !character || (!quote && strchr(BLANKS, character));
}

/* Word processors and web pages put these where a person typed a blank or a quote. */
static bool check_unquoted(const char *text, size_t length, bool starts_word, problem *why)
{
    static const char *const spaces[] = {u8"\u00A0", u8"\u202F", u8"\u200B", u8"\u3000"};
    static const char *const quotes[] = {u8"\u2018", u8"\u2019", u8"\u201C", u8"\u201D",
                                         u8"\u201E"};
    for (size_t i = 0; i < COUNT(spaces); i++)
        if (memchr(text, *spaces[i], length) && memmem(text, length, spaces[i], strlen(spaces[i])))
            return problem_set(why, PROBLEM_USAGE,
                               "there is a no-break or other special space; write a plain one, or "
                               "put it in quotes if it is text");
    for (size_t i = 0; starts_word && *text == **quotes && i < COUNT(quotes); i++)
        if (strncmp(text, quotes[i], strlen(quotes[i])) == 0)
            return problem_set(why, PROBLEM_USAGE,
                               "a word starts with the curly quote %s; write ' or \", or put it "
                               "inside those if it is text",
                               quotes[i]);
    return true;
}

/* Copies one word without its quoting, and moves both pointers past it. */
static bool copy_word(const char **from, char **to, bool typed, problem *why)
{
    const char *at = *from;
    char quote = 0;
    while (!ends_word(*at, quote)) {
        size_t length = plain_length(at, quote);
        if (length) {
            if (typed && !quote && !check_unquoted(at, length, at == *from, why))
                return false;
            *to = mempcpy(*to, at, length);
            at += length;
        } else if (*at != '\\') {
            quote = (char)(quote ? 0 : *at);
            at++;
        } else {
            at += is_escape(at, quote);
            if (!*at)
                return problem_set(why, PROBLEM_USAGE, "nothing follows the last backslash");
            *(*to)++ = *at++;
        }
    }
    if (quote)
        return problem_set(why, PROBLEM_USAGE, "a %c quote is not closed", quote);
    *(*to)++ = '\0';
    *from = at;
    return true;
}

static bool split(const char *line, words *list, bool typed, problem *why)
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
        if (!copy_word(&line, &text, typed, why)) {
            free(list->items);
            *list = (words){0};
            return false;
        }
    }
    return true;
}

bool words_split(const char *line, words *list, problem *why)
{
    return split(line, list, false, why);
}

bool words_split_typed(const char *line, words *list, problem *why)
{
    return split(line, list, true, why);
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
    for (char quote = 0; !ends_word(*(at += plain_length(at, quote)), quote); at++) {
        if (*at != '\\')
            quote = (char)(quote ? 0 : *at);
        else if (is_escape(at, quote) && at[1])
            at++;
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
