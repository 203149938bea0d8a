/* What the recorder writes and the analyser reads. It knows no processor and no plugin ABI. */
#ifndef STRESS_CHECK_TRACE_H
#define STRESS_CHECK_TRACE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* An address that means the same in every process: a realm, and an offset within it. */
typedef uint64_t place;

enum {
    REALM_SHIFT = 48,
    REALM_HEAP = 0,   /* and mappings and stacks: the offset is the address itself */
    REALM_STATE,      /* 8 times a hidden_state */
    REALM_FILE,       /* a hash of its name */
    REALM_DESCRIPTOR, /* 8 times its number */
    REALM_MODULE      /* plus the module's index; the offset is an address as its file has them */
};

/* Each is: a name, the kind of finding, and what it is. */
#define HIDDEN_STATES(X)                                                                           \
    X(TOKENS, LIBC_STATE, "its place in the string")                                               \
    X(CALENDAR, LIBC_STATE, "one struct tm for the process")                                       \
    X(RANDOM, LIBC_STATE, "one sequence of random numbers")                                        \
    X(RANDOM48, LIBC_STATE, "one sequence of random numbers")                                      \
    X(TABLE, LIBC_STATE, "one hash table for the process")                                         \
    X(OPTIONS, LIBC_STATE, "its place in the options")                                             \
    X(USERS, LIBC_STATE, "one record of a user or group")                                          \
    X(HOSTS, LIBC_STATE, "one record of a host or service")                                        \
    X(BUFFER, LIBC_STATE, "one buffer for its result")                                             \
    X(SIGN, LIBC_STATE, "the sign of its result in signgam")                                       \
    X(SHIFT, LIBC_STATE, "one conversion state, if it is given none")                              \
    X(ENVIRONMENT, PROCESS_STATE, "the environment")                                               \
    X(LOCALE, PROCESS_STATE, "the locale")                                                         \
    X(DIRECTORY, PROCESS_STATE, "the working directory")                                           \
    X(MASK, PROCESS_STATE, "the file mode mask")                                                   \
    X(HANDLERS, PROCESS_STATE, "a signal's handler")                                               \
    X(STREAMS, PROCESS_STATE, "a standard stream")                                                 \
    X(TIMER, PROCESS_STATE, "the interval timer")                                                  \
    X(LIMITS, PROCESS_STATE, "a resource limit")

#define HIDDEN_STATE_(name, kind, what) STATE_##name,
typedef enum hidden_state { HIDDEN_STATES(HIDDEN_STATE_) STATE_COUNT } hidden_state;
#undef HIDDEN_STATE_

typedef enum event_kind {
    EVENT_READ,
    EVENT_WRITE,
    EVENT_UPDATE, /* reads and writes, in one instruction that is not atomic */
    EVENT_ATOMIC, /* reads and writes indivisibly */
    EVENT_FREE,
    EVENT_LOCK,
    EVENT_LOCK_SHARED,
    EVENT_UNLOCK,
    EVENT_ACQUIRE,
    EVENT_RELEASE,
    EVENT_FLAG,     /* the word is known to be for synchronisation */
    EVENT_BLOCK,    /* memory that has outlived its maker's turn, and is watched from now on */
    EVENT_BLIND,    /* some reads will be missed in this step; with `value`, some writes too.
                       With no address, all that any thread does until the next step begins */
    EVENT_POINT,    /* nothing but a place to switch */
    EVENT_FORBIDDEN /* use of an address that the host has taken back; if vague, of one it lent */
} event_kind;

enum {
    MARK_POINT = 1,    /* a switch can be forced just before it */
    MARK_MOVE = 2,     /* a whole aligned word, moved as an atomic load or store would be */
    MARK_VAGUE = 4,    /* it may be harmless or not have happened, so it needs a witness */
    MARK_COMPARES = 8, /* an atomic that writes only if it finds what it expects */
    MARK_SERIAL = 16,  /* in a hook that the host runs one at a time */
    MARK_LENT = 32     /* it stores a pointer to memory that the host has only lent */
};

/* The first threads are the VMs'. The rest are for those that a plugin starts. */
enum { VM_THREADS = 2, MOST_THREADS = 16 };

/* Named lanes follow. */
enum { NO_LANE, PROCESS_LANE };

typedef struct event {
    place address;
    uint64_t value; /* of a word: what was read, or what was left there */
    place pc;
    place site; /* the innermost place in a plugin, which is `pc` unless it called out */
    uint32_t size;
    uint16_t step;
    uint16_t import; /* what the plugin called at `site`: 1 + an index of names, or 0 */
    uint16_t lane;   /* that its call is taken to hold; the recorder leaves it NO_LANE */
    uint8_t kind;
    uint8_t thread;
    uint8_t marks;
} event;

typedef struct trace {
    const event *events;
    size_t count;
} trace;

static inline place place_in(unsigned realm, uint64_t offset)
{
    return (uint64_t)realm << REALM_SHIFT | offset;
}

static inline unsigned realm_of(place where)
{
    return (unsigned)(where >> REALM_SHIFT);
}

static inline uint64_t offset_of(place where)
{
    return where & (((uint64_t)1 << REALM_SHIFT) - 1);
}

static inline bool is_access(const event *of)
{
    return of->kind <= EVENT_FREE;
}

static inline bool is_change(const event *of)
{
    return is_access(of) && of->kind != EVENT_READ;
}

static inline bool overlap(const event *a, const event *b)
{
    return a->address < b->address + b->size && b->address < a->address + a->size;
}

#endif
