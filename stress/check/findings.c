/* From conflicts to findings: whose they are, how sure, and in what words. */
#include "stress/check/inquiry.h"

#include <fnmatch.h>
#include <string.h>

enum { MOST_FINDINGS = 12 };

static bool is_accepted(const check_plan *plan, const check_finding *found)
{
    for (size_t i = 0; i < plan->accepted.count; i++) {
        const char *glob = plan->accepted.items[i];
        if (strcmp(glob, found->name) == 0 || fnmatch(glob, found->name, 0) == 0 ||
            fnmatch(glob, found->object, 0) == 0)
            return true;
    }
    return false;
}

/* A stripped array has a name for each element, but one instruction uses them all. */
static bool is_same(const check_finding *a, const check_finding *b)
{
    if (a->kind != b->kind)
        return false;
    const char *here = a->locations[0].text;
    const char *there = b->locations[0].text;
    bool nameless = strstr(a->object, "+0x") && strstr(b->object, "+0x");
    return strcmp(a->object, b->object) == 0 ||
           (nameless && here && there && strcmp(here, there) == 0);
}

check_finding *add_finding(desk *at, check_finding found)
{
    check_procedure *result = &at->about->result;
    found.object = found.object ? found.object : at->about->name;
    found.name = pool_format(&at->lasting, "%s:%s", check_kind_name(found.kind), found.object);
    found.accepted = is_accepted(at->all->plan, &found);
    size_t alike = 0;
    for (size_t i = 0; i < result->finding_count; i++) {
        check_finding *known = &result->findings[i];
        found.accepted |= known->accepted && strcmp(known->object, found.object) == 0;
        alike += known->certain == found.certain && known->accepted == found.accepted;
        if (!is_same(known, &found))
            continue;
        if (found.certain && !known->certain)
            *known = found;
        return known;
    }
    if (alike >= MOST_FINDINGS)
        return NULL;
    POOL_APPEND(&at->lasting, result->findings, result->finding_count, found);
    return &result->findings[result->finding_count - 1];
}

bool is_refuted(const subject *which)
{
    for (size_t i = 0; i < which->result.finding_count; i++) {
        const check_finding *each = &which->result.findings[i];
        if (each->certain && !each->accepted && each->kind != KIND_CRASH && each->kind != KIND_HANG)
            return true;
    }
    return false;
}

bool is_subjects(const desk *at, const score *of, size_t index)
{
    const script_line *line = score_line(of, index);
    return line && strcasecmp(line->call.items[0], at->about->name) == 0;
}

static bool ask(desk *at, bool (*question)(symbols *, uint64_t), place where)
{
    symbols *owner = symbols_for(at, where);
    return owner && question(owner, offset_of(where));
}

/* A library that has locks of its own is meant for threads, and may race on purpose, as libc does.
 */
static bool is_librarys_affair(const desk *at, trace in, const conflict *found)
{
    place pc = found->first->pc;
    if (role_at(at, pc) != MODULE_DEPENDENCY || realm_of(found->second->pc) != realm_of(pc) ||
        realm_of(found->first->address) != realm_of(pc))
        return false;
    for (const event *each = in.events; each < in.events + in.count; each++)
        if ((each->kind == EVENT_LOCK || each->kind == EVENT_FLAG) &&
            realm_of(each->address) == realm_of(pc))
            return true;
    return false;
}

static bool precedes_atomic(trace in, const event *made)
{
    for (const event *each = made; each < in.events + in.count; each++)
        if (each->kind == EVENT_ATOMIC && each->step == made->step)
            return true;
    return false;
}

/* So may libc when it is the subject, until a call has let go of its last lock. */
static bool is_libcs_affair(const desk *at, trace in, const conflict *found)
{
    place pc = found->second->pc;
    return role_at(at, pc) == MODULE_PLUGIN && is_system_library(module_path(at, pc)) &&
           precedes_atomic(in, found->first) && precedes_atomic(in, found->second);
}

/* What the runtime stores in a plugin's memory is its output, and never an atomic of the plugin's.
 */
static bool is_plain(desk *at, const event *made)
{
    return (is_change(made) && role_at(at, made->pc) == MODULE_RUNTIME) ||
           ask(at, symbols_plain_code, made->pc);
}

bool refine(desk *at, const take *in, conflict *found)
{
    const event *first = found->first;
    const event *second = found->second;
    if (found->level == SEVERITY_SUSPECT)
        return true;
    if (first->kind != EVENT_FREE && second->kind != EVENT_FREE &&
        (ask(at, symbols_atomic_data, second->address) ||
         (ask(at, symbols_atomic_code, first->pc) && ask(at, symbols_atomic_code, second->pc))))
        return false;
    if (is_librarys_affair(at, in->events, found) || is_libcs_affair(at, in->events, found) ||
        ask(at, symbols_of_streams, first->site) || ask(at, symbols_of_streams, second->site) ||
        ask(at, symbols_of_streams, first->address))
        found->level = SEVERITY_SUSPECT;
    else if (is_plain(at, first) || is_plain(at, second) ||
             first->marks & second->marks & MARK_LENT)
        found->level = SEVERITY_RACE;
    return true;
}

static const char *actor(desk *at, const score *of, size_t index)
{
    const script_line *line = score_line(of, index);
    if (line)
        return pool_format(&at->lasting, "%s", line->call.items[0]);
    return of->steps[index].action == ACTION_LOAD ? "the session factory" : "a destroy hook";
}

bool passes_blame(desk *at, const char *partner)
{
    const subject *other = partner ? subject_named(at->all, partner) : NULL;
    bool passes = other && at->about->lane == PROCESS_LANE && other->lane != PROCESS_LANE;
    at->about->entangled |= passes;
    return passes;
}

/* Each VM stores the address of a block that its own load made. */
static bool stores_session(const take *in, const event *store)
{
    const event *block =
        store->kind == EVENT_WRITE ? block_holding(in->events, store->value) : NULL;
    return block && realm_of(store->address) >= REALM_MODULE && block->address == store->value &&
           in->of->steps[block->step].action == ACTION_LOAD &&
           in->of->steps[block->step].vm == in->of->steps[store->step].vm;
}

static void word_conflict(desk *at, const take *in, conflict found, check_finding *to)
{
#define HIDDEN_STATE_(name, kind, what) {KIND_##kind, what},
    static const struct {
        check_kind kind;
        const char *what;
    } states[] = {HIDDEN_STATES(HIDDEN_STATE_)};
#undef HIDDEN_STATE_
    pool **memory = &at->lasting;
    place address = found.first->address;
    size_t state = offset_of(address) / 8;
    if (realm_of(address) == REALM_STATE && state < STATE_COUNT) {
        to->kind = states[state].kind;
        to->summary =
            pool_format(memory, "%s %s %s, which all VMs share", to->object,
                        to->kind == KIND_LIBC_STATE ? "keeps" : "changes", states[state].what);
    } else if (realm_of(address) == REALM_FILE || realm_of(address) == REALM_DESCRIPTOR) {
        to->kind = KIND_PROCESS_STATE;
        to->summary = pool_format(memory, "every VM uses the same file (%s)", to->object);
    } else if (role_at(at, address) == MODULE_RUNTIME) {
        to->kind = KIND_LIBC_STATE;
        to->summary = pool_format(memory, "%s uses a static of the C library's", to->object);
    } else if (!to->certain) {
        to->summary = pool_format(
            memory, "two VMs use %s with no lock, by moves that may or may not be atomic",
            to->object);
    } else if (!score_line(in->of, found.first->step) || !score_line(in->of, found.second->step)) {
        to->kind = KIND_HOOK_RACE;
        to->summary =
            pool_format(memory, "%s uses %s while another VM's call may", to->partner, to->object);
    } else if (at->about->result.declared == LW_DECLARED_SESSION &&
               (stores_session(in, found.first) || stores_session(in, found.second))) {
        to->kind = KIND_CURRENT_SESSION;
        to->summary = pool_format(memory, "%s holds the current session, but is not thread-local",
                                  to->object);
    } else {
        to->summary = pool_format(memory, "two VMs use %s with nothing to order them", to->object);
    }
}

check_finding *add_conflict(desk *at, const take *in, conflict found, bool certain)
{
    bool is_first = is_subjects(at, in->of, found.first->step);
    const event *own = is_first ? found.first : found.second;
    const event *other = is_first ? found.second : found.first;
    if (!is_subjects(at, in->of, own->step))
        return NULL;
    check_finding worded = {.kind = KIND_RACE, .certain = certain, .location_count = 2};
    if (!is_subjects(at, in->of, other->step))
        worded.partner = actor(at, in->of, other->step);
    if (passes_blame(at, worded.partner))
        return NULL;
    const event *named = is_change(own) ? own : other;
    if (realm_of(own->address) == REALM_HEAP && named->kind == EVENT_FREE)
        named = named == own ? other : own;
    worded.object = object_name(at, in->events, named);
    worded.locations[0] = location_of(at, own);
    worded.locations[1] = location_of(at, other);
    word_conflict(at, in, found, &worded);
    return add_finding(at, worded);
}

void add_conflicts(desk *at, const take *in, const analysis *seen)
{
    for (size_t i = 0; i < seen->count; i++) {
        conflict each = seen->conflicts[i];
        if (refine(at, in, &each) && each.level != SEVERITY_SUSPECT)
            add_conflict(at, in, each, each.level == SEVERITY_RACE);
    }
}

static const event *latest_store(trace in, const event *use)
{
    for (const event *store = use; store-- > in.events;)
        if (store->kind == EVENT_WRITE && store->value == use->value)
            return store;
    return NULL;
}

void add_kept_handles(desk *at, const take *run)
{
    const event *events = run->events.events;
    for (const event *use = events; use < events + run->events.count; use++) {
        if (use->kind != EVENT_FORBIDDEN || !is_subjects(at, run->of, use->step))
            continue;
        const event *store = latest_store(run->events, use);
        bool outlived = store && store->step != use->step && score_line(run->of, store->step) &&
                        run->of->steps[store->step].vm == run->of->steps[use->step].vm;
        if (use->marks & MARK_VAGUE && !outlived)
            continue;
        check_finding found = {KIND_KEPT_HANDLE, true,
                               .object =
                                   store ? object_name(at, run->events, store) : "an argument",
                               .locations = {location_of(at, use)}, .location_count = 1};
        if (store)
            found.locations[found.location_count++] = location_of(at, store);
        found.summary = pool_format(
            &at->lasting, "what the host lent for one call is kept in %s, and used in another",
            found.object);
        add_finding(at, found);
        return;
    }
}
