#include "stress/text/names.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_COMPARED = 128, MOST_SUGGESTIONS = 4 };

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Levenshtein's distance, without regard to case. */
static size_t edit_distance(const char *a, const char *b)
{
    size_t row[LONGEST_COMPARED + 1];
    size_t length = strnlen(b, LONGEST_COMPARED);
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (; *a; a++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            bool differs = tolower((unsigned char)*a) != tolower((unsigned char)b[j - 1]);
            size_t best = least(diagonal + differs, least(row[j], row[j - 1]) + 1);
            diagonal = row[j];
            row[j] = best;
        }
    }
    return row[length];
}

const char *without_namespace(const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot ? dot + 1 : name;
}

/* Namespaces do not count, since leaving one out or guessing it from the file's name is common. */
static size_t remoteness(const char *wanted, const char *name)
{
    return edit_distance(without_namespace(wanted), without_namespace(name));
}

bool suggest_names(const char *wanted, const char *(*name_at)(const void *names, size_t index),
                   const void *names, problem *why)
{
    const char *name;
    size_t nearest = 1 + strlen(without_namespace(wanted)) / 3;
    for (size_t i = 0; (name = name_at(names, i)); i++)
        nearest = least(nearest, remoteness(wanted, name));

    size_t offered = 0;
    for (size_t i = 0; offered < MOST_SUGGESTIONS && (name = name_at(names, i)); i++)
        if (remoteness(wanted, name) == nearest)
            problem_append(why, "%s%s", offered++ ? " or " : "; did you mean ", name);
    if (offered)
        problem_append(why, "?");
    return offered;
}

bool name_suggests(const char *name, const char *parts)
{
    for (size_t length; (length = strcspn(parts, " ")); parts += length + (parts[length] == ' '))
        for (const char *at = name; *at; at++)
            if ((*at | ('a' - 'A')) == *parts && strncasecmp(at, parts, length) == 0)
                return true;
    return false;
}
