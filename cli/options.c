#include "cli/options.h"

#include "cli/memory.h"
#include "cli/print/output.h"
#include "cli/print/table.h"

#include <assert.h>
#include <ctype.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_OPTIONS = 32, FIRST_CODE = 256 };

typedef struct parser {
    option_spec specs[MOST_OPTIONS];
    struct option longs[MOST_OPTIONS + 1];
    bool seen[MOST_OPTIONS];
    char letters[MOST_OPTIONS * sizeof "x:"];
    size_t count;
    bool json;
    bool help;
} parser;

static int argument_rule(const option_spec *spec)
{
    if (spec->flag)
        return no_argument;
    return spec->implied ? optional_argument : required_argument;
}

static void add_option(parser *state, option_spec spec)
{
    assert(state->count < MOST_OPTIONS);
    state->longs[state->count] = (struct option){
        .name = spec.name,
        .has_arg = argument_rule(&spec),
        .val = FIRST_CODE + (int)state->count,
    };
    if (spec.letter)
        memcpy(strchr(state->letters, '\0'), (char[]){spec.letter, ':'}, 2);
    state->specs[state->count++] = spec;
}

static bool is_operand(const char *word)
{
    if (word[0] != '-' || word[1] == '\0')
        return true;
    return isdigit((unsigned char)word[1]) || word[1] == '.' || strcasecmp(word, "-inf") == 0 ||
           strcasecmp(word, "-infinity") == 0 || strcasecmp(word, "-nan") == 0;
}

static bool store_count(const option_spec *spec, const char *text, problem *why)
{
    char *end;
    *spec->count = strtoul(text, &end, 10);
    if (isdigit((unsigned char)*text) && !*end && *spec->count >= 1 && *spec->count <= spec->most)
        return true;
    return problem_set(why, PROBLEM_USAGE, "--%s takes a whole number from 1 to %zu, not '%s'",
                       spec->name, spec->most, text);
}

static bool store_number(const option_spec *spec, const char *text, problem *why)
{
    char *end;
    *spec->number = strtoull(text, &end, 10);
    if (isdigit((unsigned char)*text) && !*end && *spec->number <= INT64_MAX)
        return true;
    return problem_set(why, PROBLEM_USAGE, "--%s takes a whole number from 0 to 2^63 - 1, not '%s'",
                       spec->name, text);
}

static bool store_real(const option_spec *spec, const char *text, problem *why)
{
    char *end;
    *spec->real = strtod(text, &end);
    if (!*end && *spec->real > 0 && *spec->real <= (double)spec->most)
        return true;
    return problem_set(why, PROBLEM_USAGE, "--%s takes a number above 0 and up to %zu, not '%s'",
                       spec->name, spec->most, text);
}

static bool store(parser *state, size_t index, char *text, problem *why)
{
    const option_spec *spec = &state->specs[index];
    if (state->seen[index] && spec->text)
        return problem_set(why, PROBLEM_USAGE, "--%s can be given only once", spec->name);
    state->seen[index] = true;

    if (spec->count)
        return store_count(spec, text, why);
    if (spec->number)
        return store_number(spec, text, why);
    if (spec->real)
        return store_real(spec, text, why);
    if (spec->flag) {
        *spec->flag = true;
    } else if (spec->text) {
        *spec->text = text ? text : spec->implied;
    } else {
        words *list = spec->list;
        list->items = allocated(reallocarray(list->items, list->count + 1, sizeof(char *)));
        list->items[list->count++] = text;
    }
    return true;
}

static bool read_option(parser *state, int argc, char **argv, problem *why)
{
    const char *word = argv[optind];
    if (strcmp(word, "-h") == 0) {
        optind++;
        return state->help = true;
    }
    int code = getopt_long(argc, argv, state->letters, state->longs, NULL);
    for (size_t i = 0; i < state->count; i++)
        if (code == state->specs[i].letter)
            code = state->longs[i].val;
    if (code >= FIRST_CODE)
        return store(state, (size_t)(code - FIRST_CODE), optarg, why);
    if (code == ':')
        return problem_set(why, PROBLEM_USAGE, "%s needs a value", word);
    if (optopt >= FIRST_CODE)
        return problem_set(why, PROBLEM_USAGE, "--%s takes no value",
                           state->specs[optopt - FIRST_CODE].name);
    return problem_set(why, PROBLEM_USAGE, "unknown or ambiguous option '%s'%s", word,
                       word[1] == '-' ? "" : " (if it is an operand, put -- before it)");
}

/* Reads on after a mistake, since a later --json decides how that is reported. */
static bool read_words(parser *state, int argc, char **argv, words *operands, problem *why)
{
    bool ok = true;
    bool options_ended = false;
    problem later;
    *operands = (words){.items = argv + 1};
    while (optind < argc) {
        if (options_ended || is_operand(argv[optind])) {
            operands->items[operands->count++] = argv[optind++];
        } else if (strcmp(argv[optind], "--") == 0) {
            options_ended = true;
            optind++;
        } else {
            ok &= read_option(state, argc, argv, ok ? why : &later);
        }
    }
    return ok;
}

static void print_help(const parser *state, const syntax *rules, const char *command)
{
    fprintf(output(), "Usage: laneway %s [OPTION...] %s\n%s\nOptions:\n", command, rules->operands,
            rules->description);
    table rows = {.alignments = "ll"};
    for (size_t i = 0; i < state->count; i++) {
        const option_spec *spec = &state->specs[i];
        const char short_form[] = {'-', spec->letter, ',', ' ', '\0'};
        if (spec->implied)
            table_cell(&rows, "  --%s[=%s]", spec->name, spec->placeholder);
        else
            table_cell(&rows, "  %s--%s %s", spec->letter ? short_form : "", spec->name,
                       spec->flag ? "" : spec->placeholder);
        table_cell(&rows, "%s", spec->help);
    }
    table_print(&rows);
}

bool options_parse(const syntax *rules, int argc, char **argv, words *operands, exit_status *status)
{
    parser state = {.letters = "+:"};
    for (const option_spec *spec = rules->options; spec->name; spec++)
        add_option(&state, *spec);
    add_option(&state, (option_spec){"json", NULL, "print one JSON object", .flag = &state.json});
    add_option(&state, (option_spec){"help", NULL, "print this help", .flag = &state.help});

    problem why;
    bool ok = read_words(&state, argc, argv, operands, &why);
    if (state.json)
        output_choose_json();

    *status = EXIT_WELL;
    if (state.help)
        print_help(&state, rules, argv[0]);
    else if (!ok)
        *status = fail(PROBLEM_USAGE, "%s; see 'laneway %s --help'", why.text, argv[0]);
    else if (operands->count < rules->fewest_operands)
        *status = fail(PROBLEM_USAGE, "an operand is missing; usage: laneway %s [OPTION...] %s",
                       argv[0], rules->operands);
    return !state.help && *status == EXIT_WELL;
}
