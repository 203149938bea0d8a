#include "stress/check/score.h"
#include "tests/runner.h"

#include <string.h>

static pool *memory;
static problem why;
static script calls;
static script decoded;

static cue add(const char *text)
{
    assert_true(script_add(&calls, text, NULL, &why));
    return (cue){&calls, calls.count - 1};
}

TEST(each_vm_makes_a_set_up_call_once_in_its_life)
{
    add("pile = stack.create");
    cue depth = add("stack.depth $pile");
    score *turns = score_create(&memory);
    score_load(turns, 1);
    assert_int_equal(score_call(turns, 0, depth), 3);
    assert_int_equal(score_call(turns, 1, depth), 5);
    assert_int_equal(score_call(turns, 1, depth), 6);
    score_destroy(turns, 1);
    score_load(turns, 1);
    assert_int_equal(score_call(turns, 1, depth), 10);
    assert_string_equal(score_line(turns, 9)->name, "pile");
}

TEST(a_full_score_refuses_calls_but_not_hooks)
{
    cue any = add("a.b");
    score *turns = score_create(&memory);
    while (score_call(turns, 0, any) != NO_STEP)
        continue;
    score_destroy(turns, 0);
    assert_in_range(turns->count, 2, MOST_STEPS);
}

TEST(a_score_survives_being_one_plain_word)
{
    cue odd = add("a.b 'x-y _20' \"\x1b\xff\" -1.5");
    score *turns = score_create(&memory);
    score_load(turns, 1);
    step *paused = &turns->steps[score_call(turns, 0, odd)];
    paused->next = NEXT_AT_POINT;
    paused->point = 70000;
    score_call(turns, 1, odd);
    const char *word = score_encode(turns, &memory);
    assert_null(strpbrk(word, " '\"\x1b\xff"));

    score *again = pool_array(&memory, 1, sizeof *again);
    assert_true(score_decode(again, &decoded, word, &why));
    assert_int_equal(again->count, 4);
    assert_int_equal(again->steps[2].point, 70000);
    assert_int_equal(again->steps[2].next, NEXT_AT_POINT);
    assert_int_equal(again->steps[3].vm, 1);
    assert_string_equal(score_line(again, 3)->text, calls.lines[0].text);
}

TEST(a_damaged_score_is_refused)
{
    static const char *const damaged[] = {"1-a.b",    "0.101-a.b", "0.0", "0.d-a.b",
                                          "0.11-a.b", "0.3",       "0x!"};
    for (size_t i = 0; i < sizeof damaged / sizeof *damaged; i++) {
        assert_false(
            score_decode(pool_array(&memory, 1, sizeof(score)), &decoded, damaged[i], &why));
        script_free(&decoded);
    }
}
