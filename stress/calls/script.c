#include "stress/calls/script.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const char *after_blanks(const char *at)
{
    return at + strspn(at, BLANKS);
}

/* The length of the result's name that starts the text; 0 if none does. */
static size_t name_length(const char *text)
{
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
    return isdigit((unsigned char)*text) ? 0 : strspn(text, letters);
}

bool script_has(const script *calls, size_t first, const char *text)
{
    for (size_t i = first; i < calls->count; i++)
        if (strcmp(calls->lines[i].text, text) == 0)
            return true;
    return false;
}

size_t script_find(const script *calls, const char *name)
{
    for (size_t i = 0; i < calls->count; i++)
        if (calls->lines[i].name && strcasecmp(calls->lines[i].name, name) == 0)
            return i;
    return NO_LINE;
}

static bool take_keyword(const char **at)
{
    static const char keyword[] = "setup";
    size_t length = strcspn(*at, BLANKS);
    if (length != strlen(keyword) || strncasecmp(*at, keyword, length) != 0 ||
        *after_blanks(*at + length) == '=')
        return false;
    *at = after_blanks(*at + length);
    return true;
}

/* Reads "NAME =" if it is there. */
static bool take_name(const char **at, script_line *line, problem *why)
{
    const char *name = *at + (**at == '$');
    size_t length = name_length(name);
    const char *sign = after_blanks(name + length);
    if (length == 0 || *sign != '=')
        return true;
    *at = after_blanks(sign + 1);
    line->setup = true;
    line->name = strndup(name, length);
    return line->name || problem_no_memory(why);
}

/* `at` is the call before unquoting, since only a bare $NAME stands for a result. */
static bool find_sources(result_names known, const char *at, script_line *line, problem *why)
{
    line->sources = calloc(line->call.count, sizeof *line->sources);
    if (!line->sources)
        return problem_no_memory(why);
    for (size_t i = 0; i < line->call.count; i++) {
        const char *end = word_end(at);
        const char *word = line->call.items[i];
        size_t length = *at == '$' ? name_length(at + 1) : 0;
        bool is_name = i > 0 && length > 0 && at + 1 + length == end;
        line->sources[i] = is_name ? known.find(known.data, word + 1) : NO_LINE;
        if (is_name && line->sources[i] == NO_LINE)
            return problem_set(why, PROBLEM_USAGE,
                               "no earlier line names its result %s; write '%s = NAME ARG...' "
                               "first, or quote %s if it is text",
                               word + 1, word + 1, word);
        at = after_blanks(end);
    }
    return true;
}

bool script_parse(script_line *line, const char *text, result_names known, problem *why)
{
    *line = (script_line){0};
    const char *at = after_blanks(text);
    line->setup = take_keyword(&at);
    if (!take_name(&at, line, why) || !words_split_typed(at, &line->call, why))
        return false;
    if (line->call.count == 0)
        return problem_set(why, PROBLEM_USAGE, "a call is empty; write it as 'NAME ARG...'");
    return find_sources(known, at, line, why);
}

void script_line_free(script_line *line)
{
    free(line->text);
    free(line->origin);
    free(line->name);
    free(line->call.items);
    free(line->sources);
}

static void note_uses(script *calls, const script_line *line)
{
    for (size_t i = 0; i < line->call.count; i++)
        if (line->sources[i] != NO_LINE)
            calls->lines[line->sources[i]].used = true;
}

static size_t find_earlier(const void *calls, const char *name)
{
    return script_find(calls, name);
}

static bool read_line(const script *calls, const char *text, const char *origin, script_line *line,
                      problem *why)
{
    if (!script_parse(line, text, (result_names){find_earlier, calls}, why))
        return false;
    if (line->name && script_find(calls, line->name) != NO_LINE)
        return problem_set(why, PROBLEM_USAGE, "an earlier result is already named %s", line->name);
    line->text = strdup(text);
    line->origin = origin ? strdup(origin) : NULL;
    return (line->text && (line->origin || !origin)) || problem_no_memory(why);
}

bool script_add(script *calls, const char *text, const char *origin, problem *why)
{
    script_line *lines = reallocarray(calls->lines, calls->count + 1, sizeof *lines);
    if (!lines)
        return problem_no_memory(why);
    calls->lines = lines;
    script_line *line = &lines[calls->count];
    if (read_line(calls, text, origin, line, why)) {
        note_uses(calls, line);
        calls->count++;
        return true;
    }
    script_line_free(line);
    if (origin)
        return problem_within(why, "%s", origin);
    return problem_within(why, "in the call <%.200s>", text);
}

void script_free(script *calls)
{
    for (size_t i = 0; i < calls->count; i++)
        script_line_free(&calls->lines[i]);
    free(calls->lines);
    *calls = (script){0};
}

static void mark_sources(const script_line *line, bool *needed)
{
    for (size_t i = 0; i < line->call.count; i++)
        if (line->sources[i] != NO_LINE)
            needed[line->sources[i]] = true;
}

void script_mark_needs(const script *calls, const size_t *lines, size_t count, bool *needed)
{
    for (size_t i = 0; i < count; i++)
        mark_sources(&calls->lines[lines[i]], needed);
    for (size_t i = calls->count; i-- > 0;) {
        const script_line *line = &calls->lines[i];
        needed[i] |= line->setup && !line->used;
        if (needed[i])
            mark_sources(line, needed);
    }
}
