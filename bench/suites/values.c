/* Strings, payloads, arrays and callbacks, from small to large. */
#include "bench/suites/growth.h"
#include "bench/suites/suite.h"

#include <string.h>

enum { WEIGHED_ELEMENTS = 50000 };

static void open_with_text(fixture *opened, size_t length)
{
    fixture_open(opened, "bench.echo_reentrant");
    give_text(opened, length);
    succeeded(opened->vm, lw_set_payload(opened->argv[1], lw_get_string(opened->argv[0]),
                                         lw_get_string_length(opened->argv[0]), NULL));
}

static TIMED void time_memcpy(bench_state *state, const void *argument)
{
    fixture opened;
    open_with_text(&opened, ((const call_case *)argument)->size);
    size_t length = 0;
    void *to = lw_get_payload(opened.argv[1], &length, NULL);
    const char *from = lw_get_string(opened.argv[0]);
    for (uint64_t left = bench_start(state); to && left > 0; left--) {
        memcpy(to, from, length);
        __asm__ volatile("" : : "r"(to) : "memory");
    }
    bench_stop(state);
    fixture_close(&opened);
}

static TIMED void time_set_string(bench_state *state, const void *argument)
{
    fixture opened;
    open_with_text(&opened, ((const call_case *)argument)->size);
    const char *text = lw_get_string(opened.argv[0]);
    size_t length = lw_get_string_length(opened.argv[0]);
    succeeded(opened.vm, lw_set_string_n(opened.result, text, length));
    for (uint64_t left = bench_start(state); left > 0; left--)
        lw_set_string_n(opened.result, text, length);
    bench_stop(state);
    fixture_close(&opened);
}

static void give_hooked_bytes(fixture *opened, size_t length, const lw_payload_hooks *hooks)
{
    give_text(opened, length);
    lw_value *given = opened->argv[1];
    succeeded(opened->vm, lw_set_payload(given, lw_get_string(opened->argv[0]),
                                         lw_get_string_length(opened->argv[0]), hooks));
    opened->argv[1] = opened->argv[0];
    opened->argv[0] = given;
}

static void give_bytes(fixture *opened, size_t length)
{
    give_hooked_bytes(opened, length, NULL);
}

static void finalize(void *value)
{
    (void)value;
}

static void give_handle(fixture *opened, size_t length)
{
    static const lw_payload_hooks hooks = {"handle", .finalize = finalize};
    give_hooked_bytes(opened, length, &hooks);
}

static void give_count(fixture *opened, size_t count)
{
    lw_set_int(opened->argv[0], (int64_t)count);
}

static void time_first_calls(bench_state *state, const void *argument)
{
    const call_case *timed = argument;
    uint64_t calls = bench_start(state);
    double taken = 0;
    for (uint64_t i = 0; i < calls; i++) {
        fixture opened;
        fixture_open(&opened, timed->procedure);
        timed->prepare(&opened, timed->size);
        double start = now();
        fixture_check(&opened, timed->argc, LW_OK);
        taken += now() - start;
        fixture_close(&opened);
    }
    bench_stop(state);
    bench_note(state, "ns", taken / (double)calls);
}

static void time_copies(bench_state *state, const void *argument)
{
    const call_case *timed = argument;
    fixture opened;
    fixture_open(&opened, "bench.ignore_reentrant");
    timed->prepare(&opened, timed->size);
    for (int i = 0; i < WARMING_CALLS; i++)
        succeeded(opened.vm, lw_value_copy(opened.result, opened.argv[0]));
    for (uint64_t left = bench_start(state); left > 0; left--)
        lw_value_copy(opened.result, opened.argv[0]);
    bench_stop(state);
    fixture_close(&opened);
}

static void time_new_arrays(bench_state *state, const void *argument)
{
    size_t count = ((const call_case *)argument)->size;
    fixture opened;
    fixture_open(&opened, "bench.ignore_reentrant");
    /* One small array would come from memory that the thread has kept. */
    size_t weighed = 1 + WEIGHED_ELEMENTS / count;
    double before = heap_in_use();
    for (size_t i = 0; i < weighed; i++) {
        opened.argv[0] = lw_value_create(opened.vm);
        give_array(&opened, count);
    }
    bench_note(state, "bytes", (heap_in_use() - before) / (double)weighed);
    for (uint64_t left = bench_start(state); left > 0; left--) {
        lw_value_destroy(opened.argv[0]);
        opened.argv[0] = lw_value_create(opened.vm);
        give_array(&opened, count);
    }
    bench_stop(state);
    fixture_close(&opened);
}

static const growth_case bytes[] = {
    {{"memcpy, for scale", .run = time_memcpy}, .needs = 10},
    {{"a string, set by the host", .run = time_set_string}, .needs = 10},
    {{"a string in", "growth.initial_reentrant", 1, .prepare = give_text}, .needs = 10},
    {{"a string in and out", "bench.echo_reentrant", 1, .prepare = give_text}, .needs = 10},
    {{"the same, as a VM's first call", "bench.echo_reentrant", 1, give_text,
      .run = time_first_calls},
     .needs = 10},
    {{"a string in, and out as a signal", "growth.complain_reentrant", 1, give_text,
      .expected = LW_SIGNAL},
     .needs = 10},
    {{"a payload in", "growth.measure_reentrant", 1, .prepare = give_bytes}, .needs = 1},
    {{"a payload in and out", "growth.echo_reentrant", 1, .prepare = give_bytes}, .needs = 10},
    {{"a payload, copied and finalised", .prepare = give_handle, .run = time_copies}, .needs = 10},
};

static const growth_case arrays[] = {
    {{"passed, not read", "bench.ignore_reentrant", 1, .prepare = give_array}, .needs = 1},
    {{"ints in, summed", "growth.sum_reentrant", 1, .prepare = give_array}, .needs = 10},
    {{"ints out", "growth.range_reentrant", 1, .prepare = give_count}, .needs = 10},
    {{"strings out, appended one by one", "growth.lines_reentrant", 1, .prepare = give_count},
     .needs = 10},
    {{"the first moved to the end", "growth.rotate_reentrant", 1, .prepare = give_array},
     .needs = 10},
    {{"ints, copied by the host", .prepare = give_array, .run = time_copies}, .needs = 10},
    {{"ints, made and destroyed by the host", .run = time_new_arrays},
     10,
     .memory = "their memory"},
};

static const growth_case callbacks[] = {
    {{"legacy", "bench.call_back_legacy", 1, .prepare = give_visitor}, .needs = 10},
    {{"reentrant", "bench.call_back_reentrant", 1, .prepare = give_visitor}, .needs = 10},
    {{"session", "bench.call_back_session", 1, .prepare = give_visitor}, .needs = 10},
    {{"a signal from the deepest", "bench.call_back_legacy", 1, give_grumbler,
      .expected = LW_SIGNAL},
     .needs = 10},
};

void bench_values(const bench_settings *settings, bench_report *report)
{
    static const growth_study studies[] = {
        {"strings and payloads of",
         "bytes",
         true,
         {8, 1000, 64000, 1000000, 16000000},
         bytes,
         COUNT(bytes)},
        {"arrays of", "elements", false, {10, 1000, 100000, 1000000}, arrays, COUNT(arrays)},
        {"callbacks, nested", "depth", false, {1, 10, 100}, callbacks, COUNT(callbacks)},
    };
    for (size_t i = 0; i < COUNT(studies); i++)
        measure_growth(&studies[i], settings, report);
}
