/* A trace is written as events with ';' between them: THREAD VERB [PLACE [VALUE]]. A thread is A or
 * B, with a quote for its second step, or with the number of the lane that it holds. A place is a
 * letter, which stands for one word. */
#include "stress/check/analyser.h"
#include "tests/runner.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NO_CONFLICT = -1 };

static const struct {
    const char *verb;
    event_kind kind;
    uint8_t marks;
} verbs[] = {
    {"read", EVENT_READ, 0},
    {"write", EVENT_WRITE, 0},
    {"load", EVENT_READ, MARK_MOVE},
    {"store", EVENT_WRITE, MARK_MOVE},
    {"update", EVENT_UPDATE, 0},
    {"atomic", EVENT_ATOMIC, 0},
    {"compare", EVENT_ATOMIC, MARK_COMPARES},
    {"overread", EVENT_READ, MARK_VAGUE},
    {"libc-atomic", EVENT_ATOMIC, MARK_VAGUE},
    {"free", EVENT_FREE, 0},
    {"lock", EVENT_LOCK, 0},
    {"share", EVENT_LOCK_SHARED, 0},
    {"unlock", EVENT_UNLOCK, 0},
    {"acquire", EVENT_ACQUIRE, 0},
    {"release", EVENT_RELEASE, 0},
    {"flag", EVENT_FLAG, 0},
    {"blind", EVENT_BLIND, 0},
};

static pool *memory;

static trace parse(const char *text)
{
    event *events = NULL;
    size_t count = 0;
    char *rest = pool_format(&memory, "%s", text);
    for (char *line; (line = strsep(&rest, ";"));) {
        char who[3] = "";
        char verb[16] = "";
        char name = 'a';
        char value[16] = "0";
        assert_true(sscanf(line, "%2s %15s %c %15s", who, verb, &name, value) >= 2);
        size_t i = 0;
        while (strcmp(verbs[i].verb, verb) != 0)
            assert_true(++i < sizeof verbs / sizeof *verbs);
        unsigned thread = who[0] == 'B';
        event next = {.address = place_in(REALM_MODULE, (uint64_t)name * 8),
                      .value = strtoull(value, NULL, 0),
                      .pc = count,
                      .size = 8,
                      .step = (uint16_t)(thread + (who[1] == '\'' ? 2U : 0U)),
                      .lane = (uint16_t)strtoul(who + 1, NULL, 10),
                      .kind = (uint8_t)verbs[i].kind,
                      .thread = (uint8_t)thread,
                      .marks = verbs[i].marks};
        POOL_APPEND(&memory, events, count, next);
    }
    return (trace){events, count};
}

static int worst_in(trace events)
{
    analysis seen = analyse(events, &memory);
    int worst = NO_CONFLICT;
    for (size_t i = 0; i < seen.count; i++)
        worst = (int)seen.conflicts[i].level > worst ? (int)seen.conflicts[i].level : worst;
    return worst;
}

#define assert_worst(text, level) assert_int_equal(worst_in(parse(text)), level)

static bool has_stale_decision(const char *text)
{
    conflict found;
    return find_stale_decision(parse(text), 0, &found);
}

TEST(a_race_needs_two_threads_one_word_and_a_change)
{
    assert_worst("A write x; B read x", SEVERITY_RACE);
    assert_worst("A read x; B update x", SEVERITY_RACE);
    assert_worst("A read x; B free x", SEVERITY_RACE);
    assert_worst("A read x; B read x", NO_CONFLICT);
    assert_worst("A write x; B write y", NO_CONFLICT);
    assert_worst("A write x; A' write x", NO_CONFLICT);
}

TEST(neighbouring_bytes_do_not_race)
{
    event halves[] = {{.address = 64, .size = 4, .kind = EVENT_WRITE},
                      {.address = 68, .size = 4, .kind = EVENT_WRITE, .thread = 1}};
    assert_int_equal(worst_in((trace){halves, 2}), NO_CONFLICT);
    halves[0].size = 5;
    assert_int_equal(worst_in((trace){halves, 2}), SEVERITY_RACE);
}

TEST(only_a_common_exclusive_lock_protects)
{
    assert_worst("A lock m; A write x; A unlock m; B lock m; B write x", NO_CONFLICT);
    assert_worst("A lock m; A write x; A unlock m; B share m; B read x", NO_CONFLICT);
    assert_worst("A lock m; A write x; A unlock m; B lock n; B write x", SEVERITY_RACE);
    assert_worst("A share m; A write x; A unlock m; B share m; B write x", SEVERITY_RACE);
}

TEST(passing_through_a_lock_hides_nothing)
{
    assert_worst("A write x; A lock m; A unlock m; B lock m; B unlock m; B write x", SEVERITY_RACE);
}

TEST(what_is_handed_over_under_a_lock_is_ordered)
{
    assert_worst(
        "A write x; A lock m; A write p; A unlock m; B lock m; B read p; B unlock m; B write x",
        NO_CONFLICT);
}

TEST(atomics_order_what_came_before_them)
{
    assert_worst("A atomic s; A write x; A store s; B atomic s; B write x", NO_CONFLICT);
    assert_worst("A flag o; A write x; A store o; B load o; B read x", NO_CONFLICT);
    assert_worst("A write x; A release t; B acquire t; B write x", NO_CONFLICT);
    assert_worst("A atomic n; A write x; B atomic n; B write x", SEVERITY_RACE);
    assert_worst("A atomic n; B update n", SEVERITY_RACE);
}

TEST(the_c_librarys_own_locks_order_nothing)
{
    assert_worst("A write x; A libc-atomic l; B libc-atomic l; B write x", SEVERITY_RACE);
}

TEST(a_flag_that_could_be_atomic_is_only_a_doubt)
{
    assert_worst("A write x; A store f 1; B load f 1; B read x", SEVERITY_DOUBT);
    assert_worst("A write x; A store f 1; B read f 1; B read x", SEVERITY_RACE);
}

TEST(a_lost_update_is_a_race_even_between_moves)
{
    assert_worst("A load n 0; B load n 0; B store n 1; A store n 1; A' load n 1; A' store n 2",
                 SEVERITY_RACE);
    assert_worst("A load c 0; B load c 0; B store c 42; A store c 42; A' load c 42",
                 SEVERITY_DOUBT);
}

TEST(counting_outside_the_lock_that_another_counts_under_is_a_race)
{
    assert_worst("A lock m; A load n 0; A store n 1; A unlock m; B load n 1; B store n 0",
                 SEVERITY_RACE);
    assert_worst("A lock m; A load n 0; A store n 1; A unlock m; B load n 1", SEVERITY_DOUBT);
}

TEST(what_the_recorder_is_unsure_of_needs_a_witness)
{
    assert_worst("A write x; B overread x", SEVERITY_SUSPECT);
    assert_worst("A write x; A blind x 1; B read x", SEVERITY_SUSPECT);
    assert_worst("A write x; A store f 1; B blind f; B read x", SEVERITY_SUSPECT);
    assert_worst("A write x; B blind y; B read x", SEVERITY_RACE);
    assert_worst("A write x; B read x; B blind y 1", SEVERITY_RACE);
}

TEST(a_stale_decision_is_told_from_two_tickets)
{
    assert_true(has_stale_decision("A load n; B atomic n; A atomic n"));
    assert_false(has_stale_decision("A atomic n; B atomic n; A atomic n"));
    assert_false(has_stale_decision("A load n; A store n; B update n; A update n"));
    assert_false(has_stale_decision("A load n; B atomic n; A compare n"));
}

TEST(a_lane_keeps_apart_only_what_is_on_it)
{
    assert_worst("A2 write x; B2 write x", NO_CONFLICT);
    assert_worst("A2 write x; B1 write x", SEVERITY_RACE);
    assert_worst("A2 write x; B read x", SEVERITY_RACE);
}

TEST(a_lane_publishes_only_what_came_before_and_was_seen)
{
    assert_worst("A2 write t; A2 write f; B2 read f; B read t", NO_CONFLICT);
    assert_worst("A2 write t; A2 write f; B2 read g; B read t", SEVERITY_RACE);
    assert_worst("A2 write f; A write t; B2 read f; B read t", SEVERITY_RACE);
}
