#include "stress/check/runner/stage.h"

#include "stress/calls/call.h"
#include "stress/calls/digest.h"
#include "stress/calls/notation.h"
#include "stress/check/recorder/recorder.h"
#include "stress/check/runner/cast.h"
#include "stress/check/runner/turns.h"
#include "stress/sandbox/sandbox.h"
#include "stress/text/text.h"

#include <laneway/gate.h>
#include <laneway/host.h>
#include <laneway/signals.h>

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

/* What makes a brief trial costly, and how long calls are made at once. */
enum { BRIEF_EVENTS = 8000, BRIEF_CLOCKS = CLOCKS_PER_SEC / 2, RACE_CLOCKS = CLOCKS_PER_SEC / 10 };

enum { LARGEST_BATCH = 256 };

static struct {
    trial *run;
    words paths;
    const lw_load_options *options;
    bool debugged;
    script lines;
    scope vms[VMS];
    call *calls[VMS]; /* each line's latest */
    size_t due;       /* the first step that has not begun */
    size_t unfinished;
    bool invited; /* the step that is due may begin although the one before has not ended */
    lw_gate *gate;
    pthread_barrier_t start;
    uint64_t alone[VMS]; /* the fingerprints of two calls that are to be made at once */
} stage;

static _Thread_local size_t current;

static void perform(size_t index);

static _Noreturn void fail(void)
{
    stage.run->snags |= SNAG_PROBLEM;
    if (stage.debugged)
        fprintf(stderr, "laneway: %s\n", stage.run->why.text);
    _exit(EXIT_FAILURE);
}

static void write_outcome(FILE *out, const call *made, const lw_vm *vm, lw_status status)
{
    if (status == LW_OK) {
        value_write(out, made->result, lw_describe(made->proc)->signature->result);
    } else {
        const char *detail = status == LW_SIGNAL ? lw_vm_signal_detail(vm) : lw_status_text(status);
        fprintf(out, "signal %s \"", lw_signal_name(lw_vm_signal(vm)));
        text_write(out, detail, strlen(detail), TEXT_QUOTED);
        fputc('"', out);
    }
    for (size_t i = 0; i < made->argc; i++) {
        if (call_changed(made, i)) {
            fprintf(out, ", %s = ", call_parameter(made, i)->name);
            value_write(out, made->argv[i], call_parameter(made, i)->type);
        }
    }
}

/* The scratch folder has another name in every run. */
static void hide_scratch(char *text)
{
    static const char shown[] = "$TMPDIR";
    size_t length = strlen(stage.run->scratch);
    for (char *at = text; length >= strlen(shown) && (at = strstr(at, stage.run->scratch));)
        memmove(mempcpy(at, shown, strlen(shown)), at + length, strlen(at + length) + 1);
}

static bool has_c_pointers(const call *made)
{
    bool found = lw_describe(made->proc)->signature->result.kind == LW_KIND_OBJECT;
    for (size_t i = 0; i < made->argc; i++)
        found |= call_parameter(made, i)->type.kind == LW_KIND_OBJECT;
    return found && lw_describe(made->proc)->prototype;
}

/* Addresses vary with the schedule, so they are no part of the outcome. */
static void describe_pointers(outcome *to, const call *made, lw_status status)
{
    to->digest = call_digest(status, made, status == LW_OK);
    if (lw_describe(made->proc)->signature->result.kind != LW_KIND_OBJECT)
        return;
    uintptr_t address = (uintptr_t)lw_get_int(made->result);
    to->returned = recorder_watched_place(address, RETURNED_BYTES);
    if (to->returned) // NOLINTNEXTLINE(performance-no-int-to-ptr): values hold addresses so
        to->content = digest_bytes(0, (const void *)address, RETURNED_BYTES);
}

static void describe(outcome *to, const call *made, const lw_vm *vm, lw_status status)
{
    char *text = NULL;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    if (out)
        write_outcome(out, made, vm, status);
    if (!out || !text_finish(out, &text)) {
        problem_no_memory(&stage.run->why);
        fail();
    }
    hide_scratch(text);
    length = strlen(text);
    to->refused = status != LW_OK;
    to->digest = digest_bytes(0, text, length);
    if (has_c_pointers(made))
        describe_pointers(to, made, status);
    size_t kept = length < OUTCOME_SIZE ? length : character_start(text, OUTCOME_SIZE - 4);
    snprintf(to->text, OUTCOME_SIZE, "%.*s%s", (int)kept, text, kept < length ? "..." : "");
    free(text);
}

/* A C function has no signals: it refuses with NULL or -1, and errno. */
static bool is_c_refusal(const call *made)
{
    return lw_describe(made->proc)->prototype &&
           (is_null_pointer(made->result) || lw_get_int(made->result) == -1);
}

static bool next_is_due(void)
{
    return stage.due == current + 1 && stage.due < stage.run->step_count;
}

static void perform_next_here(void)
{
    if (next_is_due())
        perform(stage.due);
}

/* Waits until the next step has ended, or needs something that this one holds. */
static void give_way(void)
{
    const outcome *other = &stage.run->outcomes[current + 1];
    stage.invited = next_is_due();
    for (unsigned stalls = turns_stalls(); !other->finished && turns_stalls() - stalls < 4;)
        turns_yield();
    turns_progress();
}

static void on_callback(void *unused)
{
    (void)unused;
    stage.run->outcomes[current].called_back = true;
    if (stage.run->steps[current].next == NEXT_IN_CALLBACK)
        perform_next_here();
}

static lw_status on_entry(lw_vm *vm, void *data, size_t argc, lw_value **argv, lw_value *result)
{
    (void)vm, (void)data;
    perform_next_here();
    return lw_call_original(argc, argv, result);
}

static recording begin_recording(size_t index)
{
    const step *it = &stage.run->steps[index];
    bool switches = it->next == NEXT_AT_POINT || it->next == NEXT_INTERRUPTS;
    return recorder_begin((recording){
        .serial = it->action != ACTION_CALL,
        .at_imports = it->next == NEXT_INTERRUPTS,
        .step = (uint16_t)index,
        .point = switches ? it->point : 0,
        .at_point = it->next == NEXT_AT_POINT ? give_way : perform_next_here,
    });
}

/* Every call gets values of its own, which stay until the VM goes. So a kept handle can be told
 * from a lent one, and finalisers run with the other hooks. */
static const call *bind_afresh(const step *it)
{
    if (!call_bind_line(stage.calls[it->vm], &stage.vms[it->vm], &stage.lines, it->line,
                        &stage.run->why))
        fail();
    return &stage.calls[it->vm][it->line];
}

/* Payload hooks run one at a time: finalisers that the gate has put off, and any copy hook. */
static void run_payload_hooks(size_t index, const call *made)
{
    const lw_payload_hooks *hooks = NULL;
    lw_get_payload(made->result, NULL, &hooks);
    recording outer = recorder_begin((recording){.serial = true, .step = (uint16_t)index});
    lw_gate_leave(stage.gate);
    if (hooks && hooks->copy)
        lw_value_copy(lw_value_create(stage.vms[stage.run->steps[index].vm].vm), made->result);
    recorder_end(outer);
}

static void make_call(size_t index)
{
    const step *it = &stage.run->steps[index];
    call made = *bind_afresh(it);
    if (it->next == NEXT_IN_SESSION)
        lw_intercept(made.proc, on_entry, NULL);
    lw_gate_enter(stage.gate);
    recording outer = begin_recording(index);
    errno = 0;
    lw_status status = lw_call(made.proc, made.argc, made.argv, made.result);
    int error = errno;
    recorder_end(outer);
    if (it->next == NEXT_IN_SESSION)
        lw_intercept(made.proc, NULL, NULL);
    describe(&stage.run->outcomes[index], &made, stage.vms[it->vm].vm, status);
    stage.run->outcomes[index].error = is_c_refusal(&made) ? error : 0;
    run_payload_hooks(index, &made);
    for (size_t i = 0; i < made.argc; i++)
        if (made.given[i])
            recorder_forbid(made.argv[i]);
}

/* Cheaper than words, which leaves the threads more of their time in the plugin. */
static uint64_t call_for_fingerprint(const step *it)
{
    const call *made = &stage.calls[it->vm][it->line];
    lw_status status = call_make(made);
    uint64_t digest = call_digest(status, made, status == LW_OK);
    for (size_t i = 0; i < made->argc; i++)
        digest = made->given[i] ? digest : digest_value(digest, made->argv[i]);
    return digest;
}

static void *repeat_call(void *data)
{
    const step *it = data;
    current = (size_t)(it - stage.run->steps);
    pthread_barrier_wait(&stage.start);
    size_t batch = 1;
    for (clock_t start = clock(); clock() - start < RACE_CLOCKS; batch += batch < LARGEST_BATCH)
        for (size_t i = 0; i < batch; i++)
            if (call_for_fingerprint(it) != stage.alone[it->vm])
                stage.run->outcomes[current].wavered = true;
    return NULL;
}

static void race_calls(size_t index)
{
    step *pair = &stage.run->steps[index];
    outcome *outcomes = &stage.run->outcomes[index];
    for (size_t i = 0; i < 2; i++) {
        outcomes[i].begun = true;
        bind_afresh(&pair[i]);
        stage.alone[pair[i].vm] = call_for_fingerprint(&pair[i]);
    }
    pthread_t rival;
    bool apart = pair->point;
    pthread_barrier_init(&stage.start, NULL, apart ? 1 : 2);
    if (apart)
        repeat_call(&pair[0]);
    if (pthread_create(&rival, NULL, repeat_call, &pair[1]) != 0) {
        problem_set(&stage.run->why, PROBLEM_SYSTEM, "cannot start a thread");
        fail();
    }
    if (!apart)
        repeat_call(&pair[0]);
    pthread_join(rival, NULL);
    outcomes[1].finished = true;
    stage.due++;
}

/* No trial asks for a lane, so a procedure that is on one was kept there by the library. */
static void report_lanes(const scope *loaded)
{
    for (size_t i = 0; i < loaded->count; i++) {
        const lw_plugin_info *plugin = lw_plugin_describe(loaded->plugins[i]);
        for (size_t k = 0; plugin->is_private && k < plugin->proc_count; k++) {
            const lw_proc_info *info = lw_describe(lw_plugin_proc(loaded->plugins[i], k));
            if (info->policy == LW_LEGACY) {
                problem_set(&stage.run->why, PROBLEM_LOAD, "%s", info->reason);
                stage.run->snags |= SNAG_KEPT_ON_LANE;
                return;
            }
        }
    }
}

static void open_vm(size_t vm)
{
    stage.calls[vm] = calloc(stage.lines.count + 1, sizeof(call));
    if (!stage.calls[vm])
        problem_no_memory(&stage.run->why);
    bool is_first = stage.due == 1 && !stage.debugged;
    if (!stage.calls[vm] || !(is_first ? sandbox_open_scope : scope_open)(
                                &stage.vms[vm], stage.paths, stage.options, &stage.run->why))
        fail();
    stage.vms[vm].on_callback = on_callback;
    if (stage.run->step_count == 1)
        report_lanes(&stage.vms[vm]);
}

/* The host runs factories and destroy hooks one at a time. */
static void run_hooks(size_t index)
{
    const step *it = &stage.run->steps[index];
    recording outer = begin_recording(index);
    recorder_order(EVENT_ACQUIRE, &stage.vms);
    if (it->action == ACTION_LOAD)
        open_vm(it->vm);
    else
        scope_close(&stage.vms[it->vm]);
    recorder_order(EVENT_RELEASE, &stage.vms);
    recorder_end(outer);
    if (it->action == ACTION_LOAD && index > 0)
        recorder_add_copies(&stage.vms[it->vm]);
}

/* Either timer's signal ends the process. The second is for a call that waits. */
static void set_watchdog(long milliseconds)
{
    long waiting = milliseconds + 700;
    struct itimerval busy = {.it_value = {milliseconds / 1000, milliseconds % 1000 * 1000}};
    struct itimerval idle = {.it_value = {waiting / 1000, waiting % 1000 * 1000}};
    if (!stage.debugged) {
        setitimer(ITIMER_PROF, &busy, NULL);
        setitimer(ITIMER_REAL, &idle, NULL);
    }
}

static void perform(size_t index)
{
    const step *it = &stage.run->steps[index];
    outcome *result = &stage.run->outcomes[index];
    size_t outer = current;
    current = index;
    stage.due++;
    stage.unfinished++;
    stage.invited = false;
    turns_progress();
    set_watchdog(it->patience);
    result->begun = true;
    if (it->action != ACTION_CALL)
        run_hooks(index);
    else if (it->next == NEXT_AT_ONCE)
        race_calls(index);
    else
        make_call(index);
    result->finished = true;
    if (stage.debugged && it->action == ACTION_CALL)
        dprintf(STDOUT_FILENO, "VM %d: %s -> %s\n", it->vm + 1,
                stage.lines.lines[it->line].call.items[0], result->text);
    stage.unfinished--;
    turns_progress();
    current = outer;
}

static bool is_costly(void)
{
    return stage.run->brief && (stage.run->event_count > BRIEF_EVENTS || clock() > BRIEF_CLOCKS);
}

static _Noreturn void take_turns(int thread)
{
    while (stage.due < stage.run->step_count || stage.unfinished) {
        const step *next = stage.due < stage.run->step_count ? &stage.run->steps[stage.due] : NULL;
        if (next && next->action == ACTION_CALL && is_costly())
            stage.due++;
        else if (next && next->thread == thread && (!stage.unfinished || stage.invited))
            perform(stage.due);
        else
            turns_yield();
    }
    _exit(stage.debugged &&
          stage.run->outcomes[stage.run->victim].digest == stage.run->wrong_digest);
}

static void *second_thread(void *unused)
{
    (void)unused;
    turns_sit(1);
    take_turns(1);
}

static bool start_second_thread(void)
{
    pthread_t thread;
    for (size_t i = 0; i < stage.run->step_count; i++)
        if (stage.run->steps[i].thread == 1)
            return turns_reserve(1) == 1 && pthread_create(&thread, NULL, second_thread, NULL) == 0;
    return true;
}

void stage_perform(trial *run, words paths, const lw_load_options *options, bool debugged)
{
    stage.run = run;
    stage.paths = paths;
    stage.options = options;
    stage.debugged = debugged;
    for (const char *line = run->script; *line; line += strlen(line) + 1)
        if (!script_add(&stage.lines, line, NULL, &run->why))
            fail();
    if ((!run->has_methods && !cast_only(&stage.lines)) ||
        lw_gate_create(&(lw_gate_options){.policy = LW_REENTRANT}, &stage.gate) != LW_OK) {
        problem_no_memory(&run->why);
        fail();
    }
    /* Making it takes a lock of libc's, which a VM that has been switched away from may hold. */
    text_locale();
    turns_sit(turns_reserve(0));
    recorder_prepare(run);
    perform(0);
    if (!start_second_thread()) {
        problem_set(&run->why, PROBLEM_SYSTEM, "cannot start a thread");
        fail();
    }
    recorder_attach(&stage.vms[run->steps[0].vm]);
    recorder_order(EVENT_RELEASE, &stage.vms);
    turns_yield(); /* the second thread must be up before any page is watched */
    take_turns(0);
}
