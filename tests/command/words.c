#include "stress/text/words.h"
#include "tests/runner.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 5000, MOST_WORDS = 5, LONGEST_WORD = 8 };

static void assert_splits(const char *line, size_t count, const char *const *expected)
{
    words list;
    problem why;
    assert_true(words_split(line, &list, &why));
    assert_int_equal(list.count, count);
    for (size_t i = 0; i < count; i++)
        assert_string_equal(list.items[i], expected[i]);
    free(list.items);
}

static void fill_with_awkward_text(char *text, size_t size, unsigned *seed)
{
    static const char alphabet[] = "ab \t\n'\"\\$#\xff";
    size_t length = (size_t)rand_r(seed) % size;
    for (size_t i = 0; i < length; i++)
        text[i] = alphabet[(size_t)rand_r(seed) % (sizeof alphabet - 1)];
    text[length] = '\0';
}

TEST(quotes_work_as_in_a_shell)
{
    assert_splits(" \t", 0, NULL);
    assert_splits(" a  b\tc ", 3, (const char *[]){"a", "b", "c"});
    assert_splits("'' \"\" a'b c'd", 3, (const char *[]){"", "", "ab cd"});
    assert_splits("'\\\"' \"\\\"\\\\\\n'\"", 2, (const char *[]){"\\\"", "\"\\\\n'"});
    assert_splits("a\\ b \\' $HOME *", 4, (const char *[]){"a b", "'", "$HOME", "*"});
}

TEST(unfinished_quoting_is_refused)
{
    const char *lines[][2] = {{"a 'b", "' quote"},
                              {"a \"b\\\"", "\" quote"},
                              {"a \"b\\", "\" quote"},
                              {"a\\", "backslash"}};
    for (size_t i = 0; i < sizeof lines / sizeof *lines; i++) {
        words list;
        problem why;
        assert_false(words_split(lines[i][0], &list, &why));
        assert_contains(why.text, lines[i][1]);
    }
}

static void write_quoted(FILE *line, const char *word, unsigned *seed)
{
    fputs(" ''", line);
    for (; *word; word++) {
        int style = rand_r(seed) % 3;
        if (style == 0 && *word != '\'')
            fprintf(line, "'%c'", *word);
        else if (style == 1)
            fprintf(line, "\"%s%c\"", strchr("\"\\", *word) ? "\\" : "", *word);
        else
            fprintf(line, "\\%c", *word);
    }
}

TEST(any_words_survive_any_quoting)
{
    unsigned seed = 1;
    for (int round = 0; round < ROUNDS; round++) {
        char texts[MOST_WORDS][LONGEST_WORD + 1];
        const char *expected[MOST_WORDS];
        char line[512] = "";
        FILE *stream = fmemopen(line, sizeof line, "w");
        size_t count = (size_t)rand_r(&seed) % (MOST_WORDS + 1);
        for (size_t i = 0; i < count; i++) {
            fill_with_awkward_text(texts[i], sizeof texts[i], &seed);
            write_quoted(stream, expected[i] = texts[i], &seed);
        }
        fclose(stream);
        assert_splits(line, count, expected);
    }
}

TEST(any_line_is_refused_or_split_into_no_more_than_it_holds)
{
    unsigned seed = 2;
    for (int round = 0; round < ROUNDS; round++) {
        char line[16];
        fill_with_awkward_text(line, sizeof line, &seed);
        words list;
        problem why;
        if (!words_split(line, &list, &why)) {
            assert_non_null(strpbrk(line, "'\"\\"));
            continue;
        }
        size_t total = 0;
        for (size_t i = 0; i < list.count; i++)
            total += strlen(list.items[i]) + 1;
        assert_true(total <= strlen(line) + 1);
        free(list.items);
    }
}
