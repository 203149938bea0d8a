/* What the recorder's files ask of each other.
 *
 * A thread is either outside, running code that is watched, or inside the recorder. Inside, its
 * system calls go straight through, and a watched page that it touches opens until it steps out. */
#ifndef STRESS_CHECK_RECORDER_PARTS_H
#define STRESS_CHECK_RECORDER_PARTS_H

#include "stress/check/functions.h"
#include "stress/check/recorder/recorder.h"

#include <link.h>
#include <signal.h>
#include <ucontext.h>

#define EXPORTED __attribute__((visibility("default")))
#define CALLER ((uintptr_t)__builtin_return_address(0))

/* What tires the watch: an event, and a fault that makes none. */
enum { WHOLE = 8, SLIGHT = 1 };

enum { PAGE = 4096, ARGUMENT_REGISTERS = 6 };

static inline void *pointer_to(uintptr_t address)
{
    return (void *)address; // NOLINT(performance-no-int-to-ptr): registers hold integers
}

static inline uintptr_t round_up(uintptr_t number, uintptr_t unit)
{
    return (number + unit - 1) & -unit;
}

/* recorder.c */

extern trial *recorded;                     /* NULL in a trial that is not */
extern _Thread_local volatile char outside; /* also the selector for syscall user dispatch */
extern _Thread_local recording this_step;
extern _Thread_local bool muted; /* while in a function that synchronises */

/* Gives what step_out takes. */
bool step_in(void);
void step_out(bool was_outside);

/* Fills in who did it and from where, and appends it; gives NULL if it was not recorded. `stack` is
 * the stack pointer of the code that did it. */
event *record(event what, uintptr_t pc, uintptr_t stack);

/* A place to switch, to be followed by an event with MARK_POINT. Other threads may run. */
void offer_switch(void);

/* Both of those, for what is not memory. */
void record_at_point(event_kind kind, place address, unsigned marks, uintptr_t stack);

/* Lets the others run. Gives false once it is clear that no thread can go on. */
bool wait_for_others(void);

_Noreturn void give_up(unsigned snag);

/* modules.c */

typedef struct module {
    uintptr_t base, start, end;
    const ElfW(Dyn) * dynamic;
    uintptr_t data_start, data_end;   /* writable */
    uintptr_t relro_start, relro_end; /* whole pages that were made read-only after relocation */
    module_role role;
    bool is_loader, is_libc;
    bool is_copy; /* one VM's own */
} module;

/* Notes what is loaded now as the host's, but for the C runtime. */
void modules_note_host(void);
/* Notes what has been loaded since. Those of the scope, if there is one, are the plugins. */
void modules_note_plugins(const scope *loaded);
void modules_forget(uintptr_t start, uintptr_t end);
const module *module_at(size_t index);
const module *module_of(uintptr_t address);
module_role role_of(uintptr_t address);
place place_of(uintptr_t address);

/* pages.c */

typedef enum region_kind {
    REGION_STATIC,
    REGION_COPY,
    REGION_RUNTIME,
    REGION_HEAP,
    REGION_MAPPING
} region_kind;

/* Adds a region of whole pages, or extends the one that has this start. */
void pages_add(uintptr_t start, uintptr_t end, region_kind kind);
void pages_forget(uintptr_t start, uintptr_t end);
bool pages_hold(uintptr_t address);

/* Opens everything, until pages_watch. */
void pages_lift(void);
void pages_watch(void);

/* Opens the page for one access, until pages_close. */
void pages_open(uintptr_t address, bool writing);
void pages_close(void);

/* Where the access can be made with its page left closed; else 0. */
uintptr_t pages_bypass(uintptr_t address, size_t size, bool writing);

/* Counts an access. A page that has had too many stays open to them until it is refreshed. */
void pages_tire(uintptr_t address, bool writing, unsigned weight);
void pages_spend(unsigned weight);
void pages_refresh(void);
void pages_begin_step(bool keen);

/* mirrors.c */

/* Counts an opening of the page, which must be open, and private to the process. */
void mirror_if_busy(uintptr_t page);

/* The same bytes at an address that is not watched; or 0. */
uintptr_t mirror_of(uintptr_t address, size_t size);

void mirrors_note_protection(uintptr_t start, uintptr_t end, int protection);
bool is_mirrored_with(uintptr_t page, int protection);

/* Makes ordinary memory again of those pages that have mirrors, and leaves them open. */
void mirrors_forget(uintptr_t start, uintptr_t end);

/* heap.c */

bool heap_reserve(void);

/* Starts watching what has been allocated since the last time. */
void heap_seal(void);
bool heap_is_fresh(uintptr_t address);

/* Whether the host allocated it, and so at most lent it to a plugin. */
bool heap_is_hosts(uintptr_t address);

/* Whether the C runtime allocated it for its own use. */
bool heap_is_runtimes(uintptr_t address);

/* imports.c */

/* A call from a plugin to another module that has not returned. */
typedef struct outcall {
    uintptr_t stack; /* where its return address is */
    uintptr_t from;
    uintptr_t site; /* in the plugin; for a tail call, where it was last seen */
    uintptr_t arguments[ARGUMENT_REGISTERS];
    role role;
    uint16_t import;
    bool to_host;
} outcall;

extern _Thread_local unsigned outcall_count;

void imports_redirect(const module *of);
void imports_forget(uintptr_t start, uintptr_t end);

/* The decoder calls memset, and libc's reads its own data. Once that is watched, every fault would
 * cost another. */
void imports_spare_decoder(void);

/* Notes that code at `pc` uses this address. If it only reads an import slot, gives what is there;
 * else 0. */
uintptr_t use_import_slot(uintptr_t address, bool writing, uintptr_t pc);

/* The innermost, for code with this stack pointer; NULL if the step has none. */
const outcall *outcall_at(uintptr_t stack);

/* Gives the function to go on to. `stack` is where the return address is. */
uintptr_t import_called(size_t index, uintptr_t *arguments, uintptr_t stack);

/* clock.c */

uintptr_t clock_stand_in(const char *name);
void clock_sleep(struct timespec length, bool is_deadline);

/* x86.c */

bool processor_can_record(void);
bool faults_catch(void);
uintptr_t decoder_address(void);
void *plain_memset(void *start, int byte, size_t count);

/* Code that calls import_called with this index; or, while they rest, goes straight to the target.
 */
uintptr_t thunk_for(size_t index, uintptr_t target);
void thunks_rest(bool resting);

/* Whether the instruction before this address calls a function that it names. */
bool follows_named_call(uintptr_t address);

/* Starts dispatching this thread's system calls while it is outside. */
bool dispatch_begin(void);

long system_call(long number, const uintptr_t *arguments);

/* accesses.c */

typedef struct access_made {
    uintptr_t address;
    size_t size;
    event_kind kind;
    unsigned marks;
} access_made;

/* Runs before the instruction, and may let other threads run. `site` of the event is from `pc`. */
void access_begin(const access_made *accesses, size_t count, uintptr_t pc, uintptr_t stack);
void access_end(void);

/* syscalls.c */

long syscall_made(long number, uintptr_t *arguments, sigset_t *mask, uintptr_t stack);

#endif
