/* Letters and words, in ways that the locale has no say in. */
#ifndef LW_PLATFORM_LETTERS_H
#define LW_PLATFORM_LETTERS_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

static inline char lw_fold(char letter)
{
    return (char)(letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter);
}

static inline bool lw_is_digit(char letter)
{
    return letter >= '0' && letter <= '9';
}

static inline bool lw_is_alphanumeric(char letter)
{
    return lw_is_digit(letter) || (lw_fold(letter) >= 'a' && lw_fold(letter) <= 'z');
}

/* Whether the word is in the list, where each is followed by a blank. */
static inline bool lw_is_among(const char *word, const char *list)
{
    size_t length = strlen(word);
    for (const char *at = list; length && (at = strstr(at, word)); at++)
        if ((at == list || at[-1] == ' ') && at[length] == ' ')
            return true;
    return false;
}

/* Whether the `length` bytes at `text` spell all of `word`, but for the case of ASCII letters. */
static inline bool lw_spells(const char *text, size_t length, const char *word)
{
    for (size_t i = 0; i < length; i++)
        if (!word[i] || lw_fold(text[i]) != lw_fold(word[i]))
            return false;
    return !word[length];
}

#endif
