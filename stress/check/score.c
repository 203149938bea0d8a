#include "stress/check/score.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Calls leave this many steps free, so that hooks always fit. */
enum { SPARE_STEPS = 8 };

static void add_hook(score *to, action what, unsigned vm)
{
    to->steps[to->count++] = (step){.action = (uint8_t)what,
                                    .vm = (uint8_t)vm,
                                    .thread = (uint8_t)vm,
                                    .patience = what == ACTION_LOAD ? LOAD_PATIENCE : PATIENCE};
}

score *score_create(pool **memory)
{
    score *made = pool_array(memory, 1, sizeof *made);
    score_load(made, 0);
    return made;
}

void score_load(score *to, unsigned vm)
{
    add_hook(to, ACTION_LOAD, vm);
}

void score_destroy(score *to, unsigned vm)
{
    add_hook(to, ACTION_DESTROY, vm);
}

/* Scripts give one name to one text, so equal lines are one line. */
static size_t find_line(const score *in, const script_line *line)
{
    size_t i = 0;
    while (i < in->line_count && strcmp(in->lines[i]->text, line->text) != 0)
        i++;
    return i;
}

static size_t add_call(score *to, unsigned vm, const script_line *line)
{
    size_t index = find_line(to, line);
    size_t size = index < to->line_count ? 0 : strlen(line->text) + 1;
    if (to->count + SPARE_STEPS >= MOST_STEPS || to->text_size + size >= SCRIPT_SIZE)
        return NO_STEP;
    if (size)
        to->lines[to->line_count++] = line;
    to->text_size += size;
    to->steps[to->count] = (step){ACTION_CALL,     (uint8_t)vm, (uint8_t)vm, NEXT_AFTER,
                                  (uint16_t)index, PATIENCE,    false,       0};
    return to->count++;
}

static bool has_made(const score *in, unsigned vm, const script_line *line)
{
    size_t index = find_line(in, line);
    for (size_t i = in->count; i-- > 0;)
        if (in->steps[i].vm == vm &&
            (in->steps[i].action != ACTION_CALL || in->steps[i].line == index))
            return in->steps[i].action == ACTION_CALL;
    return false;
}

bool score_prepare(score *to, unsigned vm, cue next)
{
    pool *memory = NULL;
    bool *needed = pool_array(&memory, next.calls->count, sizeof *needed);
    script_mark_needs(next.calls, &next.line, 1, needed);
    bool fits = true;
    for (size_t i = 0; fits && i < next.calls->count; i++)
        if (needed[i] && i != next.line && !has_made(to, vm, &next.calls->lines[i]))
            fits = add_call(to, vm, &next.calls->lines[i]) != NO_STEP;
    pool_free(&memory);
    return fits;
}

size_t score_call(score *to, unsigned vm, cue next)
{
    return score_prepare(to, vm, next) ? add_call(to, vm, &next.calls->lines[next.line]) : NO_STEP;
}

const script_line *score_line(const score *of, size_t index)
{
    return of->steps[index].action == ACTION_CALL ? of->lines[of->steps[index].line] : NULL;
}

/* STEP.STEP...-LINE-LINE..., with each step packed in hexadecimal and _XX for a line's odd bytes.
 */
char *score_encode(const score *of, pool **memory)
{
    char *text = pool_array(memory, 3 * of->text_size + sizeof "1122334455667788" * of->count, 1);
    char *end = text;
    for (const step *it = of->steps; it < of->steps + of->count; it++)
        end +=
            sprintf(end, "%s%" PRIx64, it == of->steps ? "" : ".",
                    (uint64_t)it->point << 20 | (uint64_t)it->line << 8 | (uint64_t)it->next << 4 |
                        (uint64_t)it->thread << 3 | (uint64_t)it->vm << 2 | it->action);
    for (size_t i = 0; i < of->line_count; i++) {
        *end++ = '-';
        for (const unsigned char *at = (const unsigned char *)of->lines[i]->text; *at; at++)
            end += sprintf(end, (isalnum(*at) && isascii(*at)) || *at == '.' ? "%c" : "_%02x", *at);
    }
    return text;
}

static bool decode_line(script *lines, const char **text, problem *why)
{
    pool *memory = NULL;
    const char *end = strchrnul(*text, '-');
    char *line = pool_array(&memory, (size_t)(end - *text) + 1, 1);
    for (char *to = line; *text < end; to++) {
        bool escaped = **text == '_' && end - *text > 2;
        *to = (char)(escaped ? strtol((char[]){(*text)[1], (*text)[2], '\0'}, NULL, 16) : **text);
        *text += escaped ? 3 : 1;
    }
    bool added = script_add(lines, line, NULL, why);
    pool_free(&memory);
    return added;
}

static bool is_playable(const score *it)
{
    bool loaded[VMS] = {false};
    for (const step *each = it->steps; each < it->steps + it->count; each++) {
        if (each->action > ACTION_DESTROY || each->next >= NEXT_AT_ONCE ||
            loaded[each->vm] == (each->action == ACTION_LOAD) ||
            (each->action == ACTION_CALL && each->line >= it->line_count))
            return false;
        loaded[each->vm] = each->action != ACTION_DESTROY;
    }
    return it->text_size < SCRIPT_SIZE && it->steps[it->count - 1].next == NEXT_AFTER;
}

bool score_decode(score *to, script *lines, const char *text, problem *why)
{
    char *end = NULL;
    do {
        uint64_t packed = strtoull(end ? end + 1 : text, &end, 16);
        to->steps[to->count++] =
            (step){packed & 3,          packed >> 2 & 1, packed >> 3 & 1, packed >> 4 & 15,
                   packed >> 8 & 0xfff, LOAD_PATIENCE,   false,           (uint32_t)(packed >> 20)};
    } while (*end == '.' && to->count < MOST_STEPS);
    for (text = end; *text == '-' && lines->count < MOST_STEPS;) {
        text++;
        if (!decode_line(lines, &text, why))
            return false;
    }
    for (; to->line_count < lines->count; to->line_count++) {
        to->lines[to->line_count] = &lines->lines[to->line_count];
        to->text_size += strlen(lines->lines[to->line_count].text) + 1;
    }
    return (!*text && is_playable(to)) ||
           problem_set(why, PROBLEM_USAGE, "its schedule is damaged");
}
