/* Calls out of a plugin pass through here, by way of its import slots and of any pointers to the
 * host's functions that it keeps. Return addresses are left alone, so exceptions and longjmp work;
 * a call is known to be over when its return address is no longer on the stack. */
#include "stress/check/recorder/parts.h"
#include "stress/check/runner/turns.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

enum { MOST_OUTCALLS = 32, FORBIDDEN_SLOTS = 8192, SCANNED_BYTES = 1 << 22 };

typedef struct import {
    uintptr_t slot;
    uintptr_t target;
    known_function is;
    bool from_plugin;
    bool to_host;
    uintptr_t holds;
} import;

static import imports[MOST_IMPORTS];
static size_t import_count;
static uintptr_t forbidden[FORBIDDEN_SLOTS];

static _Thread_local outcall outcalls[MOST_OUTCALLS];
_Thread_local unsigned outcall_count;
static _Thread_local const import *synchroniser;
static _Thread_local uintptr_t last_seen;

/* The linker's bounds for the runner's code, which includes the library's. */
extern const char __executable_start[], etext[]; // NOLINT(bugprone-reserved-identifier)

static void redirect(const module *of, uintptr_t *slot, const char *name)
{
    bool from_plugin = of->role == MODULE_PLUGIN;
    known_function is = function_named(name);
    if (!*slot || import_count == MOST_IMPORTS || (!from_plugin && is.role == ROLE_NONE))
        return;
    snprintf(recorded->imports[import_count], NAME_SIZE, "%s", name);
    imports[import_count] = (import){(uintptr_t)slot,
                                     is.role == ROLE_CLOCK ? clock_stand_in(name) : *slot,
                                     is,
                                     from_plugin,
                                     !*name,
                                     0};
    *slot = imports[import_count].holds = thunk_for(import_count, imports[import_count].target);
    import_count++;
}

static uintptr_t dynamic_entry(const module *of, ElfW(Sxword) tag)
{
    for (const ElfW(Dyn) *entry = of->dynamic; entry && entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == tag)
            return entry->d_un.d_val;
    return 0;
}

typedef void slot_visitor(const module *of, uintptr_t *slot, const char *name);

static void visit_table(const module *of, ElfW(Sxword) table, ElfW(Sxword) size, size_t first,
                        slot_visitor *visit)
{
    const ElfW(Rela) *relocations = pointer_to(dynamic_entry(of, table));
    const ElfW(Sym) *symbols = pointer_to(dynamic_entry(of, DT_SYMTAB));
    const char *names = pointer_to(dynamic_entry(of, DT_STRTAB));
    for (size_t i = first, count = dynamic_entry(of, size) / sizeof *relocations; i < count; i++) {
        const ElfW(Sym) *symbol = &symbols[ELF64_R_SYM(relocations[i].r_info)];
        uint64_t type = ELF64_R_TYPE(relocations[i].r_info);
        bool is_call = type == R_X86_64_JUMP_SLOT ||
                       (type == R_X86_64_GLOB_DAT && ELF64_ST_TYPE(symbol->st_info) == STT_FUNC);
        if (is_call && (symbol->st_shndx == SHN_UNDEF || of->role != MODULE_PLUGIN))
            visit(of, pointer_to(of->base + relocations[i].r_offset), names + symbol->st_name);
    }
}

static void visit_slots(const module *of, slot_visitor *visit)
{
    void *relro = pointer_to(of->relro_start);
    mprotect(relro, of->relro_end - of->relro_start, PROT_READ | PROT_WRITE);
    visit_table(of, DT_JMPREL, DT_PLTRELSZ, 0, visit);
    /* Most relocations name no symbol, and those come first. */
    visit_table(of, DT_RELA, DT_RELASZ, dynamic_entry(of, DT_RELACOUNT), visit);
    mprotect(relro, of->relro_end - of->relro_start, PROT_READ);
}

static void redirect_host_pointers(const module *of)
{
    uintptr_t start = round_up(of->data_start, sizeof start);
    uintptr_t end = of->data_end < start + SCANNED_BYTES ? of->data_end : start + SCANNED_BYTES;
    size_t first = import_count;
    for (uintptr_t at = start; at + sizeof at <= end; at += sizeof at) {
        uintptr_t *slot = pointer_to(at);
        if (*slot > (uintptr_t)__executable_start && *slot < (uintptr_t)etext)
            redirect(of, slot, "");
    }
    /* A pointer to the table of them is as dull as they are. */
    for (uintptr_t at = start; first < import_count && at + sizeof at <= end; at += sizeof at)
        if (*(uintptr_t *)pointer_to(at) == imports[first].slot && import_count < MOST_IMPORTS)
            imports[import_count++] = (import){.slot = at, .holds = imports[first].slot};
}

void imports_redirect(const module *of)
{
    visit_slots(of, redirect);
    if (of->role == MODULE_PLUGIN)
        redirect_host_pointers(of);
}

static void replace_memset(const module *of, uintptr_t *slot, const char *name)
{
    (void)of;
    if (strcmp(name, "memset") == 0)
        *slot = (uintptr_t)plain_memset;
}

void imports_spare_decoder(void)
{
    const module *decoder = module_of(decoder_address());
    if (decoder)
        visit_slots(decoder, replace_memset);
}

void imports_forget(uintptr_t start, uintptr_t end)
{
    for (size_t i = 0; i < import_count; i++)
        if (imports[i].slot >= start && imports[i].slot < end)
            imports[i].slot = 0;
}

uintptr_t use_import_slot(uintptr_t address, bool writing, uintptr_t pc)
{
    import *found = imports;
    while (found < imports + import_count && found->slot != address)
        found++;
    bool is_slot = found < imports + import_count;
    /* Other slots are read by the linker's stubs, which have no lines. */
    if ((!is_slot || found->to_host) && role_of(pc) == MODULE_PLUGIN)
        last_seen = pc;
    if (is_slot && writing)
        found->slot = 0;
    return is_slot && !writing ? found->holds : 0;
}

const outcall *outcall_at(uintptr_t stack)
{
    for (; outcall_count > this_step.outer_calls; outcall_count--) {
        const outcall *call = &outcalls[outcall_count - 1];
        if (stack <= call->stack && *(uintptr_t *)pointer_to(call->stack) == call->from)
            return call;
    }
    return NULL;
}

static uintptr_t *forbidden_slot(uintptr_t address)
{
    return &forbidden[address / 16 % FORBIDDEN_SLOTS];
}

void recorder_forbid(const void *address)
{
    *forbidden_slot((uintptr_t)address) = (uintptr_t)address;
}

static void record_on(event_kind kind, uintptr_t object)
{
    record((event){.kind = (uint8_t)kind, .address = place_of(object), .size = 1}, 0,
           (uintptr_t)&object);
}

static void before_synchronising(role what, uintptr_t first, uintptr_t second)
{
    if (what == ROLE_LOCKS || what == ROLE_LOCKS_SHARED)
        record_at_point(EVENT_POINT, place_of(first), 0, (uintptr_t)&what);
    else if (what == ROLE_UNLOCKS || what == ROLE_WAITS)
        record_on(EVENT_UNLOCK, what == ROLE_WAITS ? second : first);
    else if (what == ROLE_WAKES || what == ROLE_MEETS)
        record_on(EVENT_RELEASE, first);
}

static void after_synchronising(role what, uintptr_t first, uintptr_t second, int error)
{
    if ((what == ROLE_LOCKS || what == ROLE_LOCKS_SHARED) && (!error || error == EOWNERDEAD))
        record_on(what == ROLE_LOCKS ? EVENT_LOCK : EVENT_LOCK_SHARED, first);
    if (what == ROLE_WAITS)
        record_on(EVENT_LOCK, second);
    if (what == ROLE_WAITS || what == ROLE_MEETS || what == ROLE_JOINS)
        record_on(EVENT_ACQUIRE, first);
    if (error == EBUSY)
        turns_stall();
    else
        turns_progress();
    pages_refresh();
    pages_spend(WHOLE / 2);
}

static int synchronise(uintptr_t first, uintptr_t second, uintptr_t third, uintptr_t fourth)
{
    const import *called = synchroniser;
    step_in();
    before_synchronising(called->is.role, first, second);
    muted = true;
    pages_close();
    if (pages_hold(first))
        pages_open(first, false);
    outside = true;
    int error =
        ((__typeof__(synchronise) *)pointer_to(called->target))(first, second, third, fourth);
    step_in();
    muted = false;
    after_synchronising(called->is.role, first, second, error);
    step_out(true);
    return error;
}

static void note_effects(const import *called, uintptr_t *arguments, uintptr_t stack)
{
    role what = called->is.role;
    bool changes = what == ROLE_CHANGES || (what == ROLE_SETS && arguments[1]) ||
                   (what == ROLE_FILLS && !arguments[called->is.place]);
    if (changes || what == ROLE_USES || what == ROLE_SETS)
        record_at_point(changes ? EVENT_UPDATE : EVENT_READ,
                        place_in(REALM_STATE, (uint64_t)8 * called->is.state), 0, stack);
    /* The runtime's own accesses to it would count only with a witness. */
    if (what == ROLE_STEPS && !heap_is_fresh(arguments[0]))
        record_at_point(EVENT_UPDATE, place_of(arguments[0]), 0, stack);
    if (what == ROLE_LOADS) {
        arguments[1] |= RTLD_NODELETE; /* its pages are to be watched */
        this_step.has_loaded = true;
    }
    if (what == ROLE_FLAG)
        record_on(EVENT_FLAG, arguments[0]);
    if (called->to_host && arguments[0] && *forbidden_slot(arguments[0]) == arguments[0])
        record((event){.kind = EVENT_FORBIDDEN, .value = arguments[0]}, 0, stack);
    else if (this_step.recalled &&
             (arguments[0] == this_step.recalled || arguments[1] == this_step.recalled))
        record((event){.kind = EVENT_FORBIDDEN, .value = this_step.recalled, .marks = MARK_VAGUE},
               0, stack);
}

uintptr_t import_called(size_t index, uintptr_t *arguments, uintptr_t stack)
{
    const import *called = &imports[index];
    if (!step_in())
        return called->target;
    if (called->from_plugin) {
        uintptr_t from = *(uintptr_t *)pointer_to(stack);
        if (role_of(from) == MODULE_PLUGIN)
            last_seen = from - 1;
        outcall_at(stack + 1);
        outcall *call =
            &outcalls[outcall_count < MOST_OUTCALLS ? outcall_count++ : MOST_OUTCALLS - 1];
        *call = (outcall){.stack = stack,
                          .from = from,
                          .site = last_seen,
                          .import = (uint16_t)(called->to_host ? 0 : index + 1),
                          .role = called->is.role,
                          .to_host = called->to_host};
        memcpy(call->arguments, arguments, sizeof call->arguments);
    }
    if (this_step.at_imports && called->from_plugin)
        record_at_point(EVENT_POINT, 0, 0, stack);
    note_effects(called, arguments, stack);
    synchroniser = called;
    step_out(true);
    return called->is.role >= ROLE_LOCKS ? (uintptr_t)synchronise : called->target;
}
