/* Letter case, in a way that the locale has no say in. */
#ifndef LW_PLATFORM_LETTERS_H
#define LW_PLATFORM_LETTERS_H

#include <stdbool.h>
#include <stddef.h>

static inline char lw_fold(char letter)
{
    return (char)(letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter);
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
