#include "stress/generator/generator.h"
#include "stress/calls/call.h"
#include "tests/runner.h"

#include <stdlib.h>
#include <string.h>

enum { SOLVED = 4242 };

static catalogue listed;
static problem why;

static const listed_plugin *list(char *path)
{
    catalogue_free(&listed);
    if (!catalogue_read(&listed, &(catalogue_plan){.paths = {&path, 1}}, &why))
        fail_msg("%s", why.text);
    return listed.plugins;
}

static script generate(const listed_plugin *plugin, size_t index, uint64_t seed)
{
    script calls = {0};
    if (!generate_calls(&calls, plugin, index, seed, GENERATED_CALLS, &why))
        fail_msg("%s", why.text);
    return calls;
}

/* Every line must fit its signature, too. */
static bool solves(const scope *where, const script *calls)
{
    bool solved = false;
    call *bound = calloc(calls->count, sizeof *bound);
    for (size_t i = 0; i < calls->count; i++) {
        if (!call_bind_line(bound, where, calls, i, &why))
            fail_msg("%s: %s", calls->lines[i].text, why.text);
        solved |= call_make(&bound[i]) == LW_OK && !calls->lines[i].setup &&
                  lw_get_int(bound[i].result) == SOLVED;
    }
    for (size_t i = 0; i < calls->count; i++)
        call_release(&bound[i]);
    free(bound);
    return solved;
}

static void assert_solves_all(char *path)
{
#ifndef __x86_64__
    skip();
#endif
    const listed_plugin *plugin = list(path);
    scope where;
    assert_true(scope_open(&where, (words){&path, 1}, NULL, &why));
    size_t solved = 0;
    for (size_t i = 0; strncmp(plugin->procs[i].info.name, "riddle.", 7) == 0; i++) {
        script calls = generate(plugin, i, DEFAULT_SEED);
        if (solves(&where, &calls))
            solved++;
        else
            print_error("%s is not solved\n", plugin->procs[i].info.name);
        script_free(&calls);
    }
    scope_close(&where);
    assert_int_equal(solved, 22);
}

TEST(rare_arguments_are_found_in_plain_code)
{
    assert_solves_all(RIDDLES);
}

TEST(rare_arguments_are_found_in_optimised_and_stripped_code)
{
    assert_solves_all(STRIPPED_RIDDLES);
}

static size_t lines_in_common(script a, script b)
{
    size_t count = 0;
    for (size_t i = 0; i < a.count; i++)
        for (size_t k = 0; k < b.count; k++)
            count += strcmp(a.lines[i].text, b.lines[k].text) == 0;
    return count;
}

TEST(the_seed_alone_decides_the_calls_and_none_repeats)
{
    script first = generate(list(RIDDLES), 0, 7);
    script again = generate(list(RIDDLES), 0, 7);
    script other = generate(listed.plugins, 0, 8);
    assert_true(first.count > GENERATED_CALLS / 2);
    assert_int_equal(lines_in_common(first, again), first.count);
    assert_true(lines_in_common(first, other) < first.count / 2);
    script_free(&first);
    script_free(&again);
    script_free(&other);
}

/* A costly procedure gets only its first few calls. */
TEST(an_open_list_is_soon_tried_empty)
{
    const listed_plugin *plugin = list(RIDDLES);
    size_t many = 0;
    while (strcmp(plugin->procs[many].info.name, "riddle.many") != 0)
        many++;
    script calls = {0};
    assert_true(generate_calls(&calls, plugin, many, DEFAULT_SEED, 8, &why));
    size_t empty = 0;
    for (size_t i = 0; i < calls.count; i++)
        empty += calls.lines[i].call.count == 2;
    assert_int_equal(empty, 1);
    script_free(&calls);
}

TEST(without_an_address_the_files_strings_are_used)
{
    enum { KEYWORD = 4 };
    char *path = STRIPPED_RIDDLES;
    list(path)->procs[KEYWORD].address = 0;
    script calls = generate(listed.plugins, KEYWORD, DEFAULT_SEED);
    scope where;
    assert_true(scope_open(&where, (words){&path, 1}, NULL, &why));
    assert_true(solves(&where, &calls));
    scope_close(&where);
    script_free(&calls);
}
