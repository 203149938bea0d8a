/* What the parts of a check share. Each procedure is first surveyed alone, and once all have been,
 * each is examined: against itself, against those whose footprints meet its own, and by the rules
 * for sessions and re-entry. An examination changes only its own subject. */
#ifndef STRESS_CHECK_INQUIRY_H
#define STRESS_CHECK_INQUIRY_H

#include "stress/catalogue/catalogue.h"
#include "stress/check/analyser.h"
#include "stress/check/check.h"
#include "stress/check/rig.h"
#include "stress/check/symbols.h"

enum { MOST_LEADS = 4, LEAD_CALLS = 3 };

/* Calls that reach the same shared state, with different arguments if there are any such. */
typedef struct lead {
    cue calls[LEAD_CALLS];
} lead;

typedef struct subject subject;

/* One way in which a procedure uses one word. */
typedef struct touch {
    place key;      /* the word; for the heap, where its block was allocated */
    uint64_t guard; /* tells sets of locks apart; 0 for none */
    bool changes;
    const subject *by;
    size_t line;
    bool in_heap;
} touch;

struct subject {
    const listed_plugin *plugin;
    size_t index;
    const char *name;
    bool selected, examined;
    uint16_t lane, hooks_lane; /* its own, and that of its plugin's payload hooks */
    bool on_trial; /* it is on the lane only by default, and is tested as if it were not */
    check_procedure result;
    script calls;
    size_t *lines; /* that returned; the accepted ones come first */
    size_t line_count;
    size_t *novel_lines; /* those that used shared state from somewhere new */
    size_t novel_count;
    lead leads[MOST_LEADS]; /* at least one, if any line returned */
    size_t lead_count;
    lead callback; /* calls that called back; else its scripts are NULL */
    touch *touches;
    size_t touch_count;
    bool synchronises; /* it changes shared state or takes a lock */
    unsigned snags;
    size_t replayed;      /* events, in the search for witnesses */
    const char *obstacle; /* why it could not be tested, and what would help */
    bool entangled;       /* it races with a procedure that makes a claim */
    bool outran_watch;    /* the recorder tired of its writes to statics, or of a whole call */
    bool cut_short;       /* some call of it never returned */
    const char
        *process_state;  /* the first thing of libc's or the process's that it changed; or NULL */
    const char *library; /* the first dependency whose state it changed; or NULL */
};

typedef struct inquiry {
    const check_plan *plan;
    catalogue listed;
    rig_plan runner;
    check_engine engine;
    needs *needs; /* each plugin's */
    subject *subjects;
    subject **by_name;
    size_t subject_count;
    bool has_sessions;
    bool has_lanes; /* some procedure is on a lane, and not on trial */
    const char *runner_policy, *policy_without_copies;
    touch *touches; /* of all subjects, by key, with few of each sort */
    size_t touch_count;
} inquiry;

/* One job's means. */
typedef struct desk {
    const inquiry *all;
    rig runner;
    symbols *modules[MOST_MODULES];
    const char *module_paths[MOST_MODULES];
    pool *lasting; /* for the report */
    pool *passing; /* until the present subject is done */
    subject *about;
    bool failed; /* runner.why has the reason */
} desk;

static inline take perform(desk *at, const score *what)
{
    return rig_run(&at->runner, what, false, &at->passing);
}

static inline score *score_copy(desk *at, const score *original)
{
    return pool_copy(&at->passing, original, sizeof *original);
}

/* policies.c */
void index_policies(inquiry *all, pool **memory);
subject *subject_named(const inquiry *all, const char *name);

/* Whether a lane keeps them apart, for the purposes of the subject that is being examined. */
bool share_lane(const subject *about, const subject *other);
bool steps_share_lane(const desk *at, const score *of, size_t first, size_t second);
analysis analyse_take(desk *at, const take *run);

/* What an override calls this plugin and no other; NULL if there is no such name. */
const char *target_for(const inquiry *all, const listed_plugin *plugin, pool **memory);

/* Each adds to a list of overrides. With no target, they name the procedures. */
void write_overrides(FILE *out, const listed_plugin *plugin, const char *target,
                     const char *policy);
void write_overrides_in_force(FILE *out, const listed_plugin *plugin, const char *target);

/* Takes everything off the lanes. Makes `also` private, unless it is NULL, and with `copies` those
 * that are so now. */
const char *runner_policy(const inquiry *all, bool copies, const listed_plugin *also,
                          pool **memory);

/* survey.c */
void survey(desk *at);

/* partners.c */
void index_touches(inquiry *all, pool **memory);

typedef struct pairing {
    const subject *other;
    size_t own_line, other_line;
} pairing;

enum { MOST_PARTNERS = 6 };

/* With `at_once`, only those that no lane keeps from running beside it. */
size_t choose_partners(const inquiry *all, const subject *of, bool at_once,
                       pairing chosen[MOST_PARTNERS]);

/* Whether they use a static with no lock in common. */
bool is_exposed(const touch *own, const touch *other);

/* races.c */
void examine_races(desk *at);

/* results.c */
void examine_results(desk *at);

/* witness.c */

/* Forces switches in step `paused` of a serial take, whose next step is another VM's call.
 * `stand_in` is another call for that VM. Gives whether it found a witness. */
bool search_for_witness(desk *at, const take *serial, const analysis *seen, size_t paused,
                        cue stand_in, overlay how);

/* Whether the step came out otherwise, or the trial ended before it had. */
bool differs(const take *a, size_t in_a, const take *b, size_t in_b);

/* The last lock that the step asked for, and the last that the next did; or NULLs. */
conflict find_waits(const take *run, size_t paused);

/* Whether the score gives the same outcomes again, with nothing left to chance. */
bool is_repeatable(desk *at, const take *first);

/* contract.c */
void examine_session(desk *at);
void examine_reentry(desk *at);

/* threads.c */
void examine_on_threads(desk *at);
bool is_instrumented(words imports, const char *prefix);

/* findings.c */

/* Gives the subject's finding of that kind and object, which is made if it is new. A certain one
 * replaces a doubt. The object defaults to the subject.
 * NULL if there are too many. */
check_finding *add_finding(desk *at, check_finding found);
bool is_refuted(const subject *which);

/* Whether the partner, and not the subject, is the one that has left the process-wide lane. If so,
 * the subject is entangled. */
bool passes_blame(desk *at, const char *partner);
bool is_subjects(const desk *at, const score *of, size_t index);

/* The severity, given what the modules' files say; false if it is no conflict after all. */
bool refine(desk *at, const take *in, conflict *found);

/* Words a conflict, and gives NULL if it is not this subject's to answer for. */
check_finding *add_conflict(desk *at, const take *in, conflict found, bool certain);

/* Adds the races and doubts among these. */
void add_conflicts(desk *at, const take *in, const analysis *seen);

/* Only for a take that destroys no VM, since a destroyed value's address is used again. */
void add_kept_handles(desk *at, const take *run);

/* names.c */
const char *module_path(const desk *at, place where); /* which must be in a module */
symbols *symbols_for(desk *at, place where);
module_role role_at(const desk *at, place where);
const char *file_name(const desk *at, place file);
const event *block_holding(trace in, place address);
const char *object_name(desk *at, trace in, const event *made);
check_location location_of(desk *at, const event *made);

/* A call as text, cut short if it is long. */
const char *call_text(desk *at, const script_line *line);

/* timeline.c */
check_witness *draw_witness(desk *at, const take *wrong, size_t victim, const char *expected,
                            check_kind kind);

/* replay.c */

typedef struct replay {
    unsigned kind;
    size_t victim;
    uint64_t digest;
    score *calls;
    script lines;
} replay;

const char *replay_write(const replay *from, pool **memory);

/* Whether or not it succeeds, the caller frees the lines. */
bool replay_read(replay *to, const char *text, pool **memory, problem *why);

/* Adds a finding if the take is as wrong as the witness was. */
bool replay_judge(desk *at, const replay *wanted, const take *run);

/* verdicts.c */
void fill_report(inquiry *all, check_report *report);
bool is_fully_tested(const subject *about);

/* reach.c */
void note_reach(desk *at, trace in, const event *change);

/* Whether it is the C or C++ runtime, or a part of libc: the host uses those too. */
bool is_system_library(const char *path);

/* A function that can change hidden state, or load what can; or NULL. */
const char *unsafe_import(const needs *of);

/* The names of all the libraries that a plugin brings with it, but for the system's. */
words libraries_of(desk *at, const needs *plugin);
bool has_word(words list, const char *word);

/* remedies.c */

/* Follows fill_report. The desk must have run a trial. */
void find_remedies(desk *at, check_report *report);

#endif
