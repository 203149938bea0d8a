/* Procedures that try the recorder's machinery. All claim to be reentrant. */
#include <rxpa/crexxpa.h>

#include <iconv.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

RXPA_PLUGIN_PROCESS_REENTRANT

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

PROCEDURE(scratch)
{
    static char text[32];
    snprintf(text, sizeof text, "%lld", (long long)GETINT(ARG0));
    RETURNSTR(text);
}

PROCEDURE(guarded)
{
    static char shown[32];
    pthread_mutex_lock(&lock);
    snprintf(shown, sizeof shown, "%lld", (long long)GETINT(ARG0));
    RETURNSTR(shown);
    pthread_mutex_unlock(&lock);
}

/* The table is long enough for the watch to tire before the flag is set. */
PROCEDURE(published)
{
    enum { SIZE = 300 };
    static pthread_mutex_t filling = PTHREAD_MUTEX_INITIALIZER;
    static volatile int table[SIZE];
    static atomic_bool ready;
    if (!atomic_load_explicit(&ready, memory_order_acquire)) {
        pthread_mutex_lock(&filling);
        for (int i = 0; i < SIZE && !ready; i++)
            table[i] = i * i;
        atomic_store_explicit(&ready, true, memory_order_release);
        pthread_mutex_unlock(&filling);
    }
    RETURNINT(table[(uint64_t)GETINT(ARG0) % SIZE]);
}

static void *halve(void *number)
{
    *(rxinteger *)number /= 2;
    return NULL;
}

PROCEDURE(threaded)
{
    rxinteger number = GETINT(ARG0);
    pthread_t worker;
    if (pthread_create(&worker, NULL, halve, &number) == 0)
        pthread_join(worker, NULL);
    RETURNINT(number);
}

PROCEDURE(spooled)
{
    char text[32] = "";
    FILE *file = fopen("/tmp/laneway-test-spool", "w+");
    if (!file)
        RETURNSIGNAL(SIGNAL_FAILURE, "no file")
    fprintf(file, "%lld", (long long)GETINT(ARG0));
    rewind(file);
    RETURNSTR(fgets(text, sizeof text, file));
    fclose(file);
}

PROCEDURE(splits)
{
    char *first = strtok(GETSTRING(ARG0), " ");
    RETURNSTR(first ? strtok(NULL, " ") : "");
}

static void count_finalised(RXPA_UNUSED void *value)
{
    static volatile int finalised;
    finalised++;
}

/* The host runs finalisers one at a time. */
PROCEDURE(finalises)
{
    static const rxpa_native_payload_ops ops = {.finalize = count_finalised};
    SETNATIVEPAYLOAD(RETURN, "x", 1, &ops, 0);
    RETURNINT(1);
}

static char *workspace;

PROCEDURE(prepare)
{
    static char space[32];
    pthread_mutex_lock(&lock);
    workspace = space;
    pthread_mutex_unlock(&lock);
}

PROCEDURE(prepared)
{
    pthread_mutex_lock(&lock);
    char *space = workspace;
    pthread_mutex_unlock(&lock);
    if (space)
        snprintf(space, 32, "%lld", (long long)GETINT(ARG0));
}

PROCEDURE(own_buffer)
{
    static _Thread_local char own[32];
    snprintf(own, sizeof own, "%lld", (long long)GETINT(ARG0));
    RETURNSTR(own);
}

PROCEDURE(remembers)
{
    static volatile rxinteger latest;
    latest = GETINT(ARG0);
    (void)latest;
}

PROCEDURE(exits)
{
    exit(7);
}

PROCEDURE(spins)
{
    for (volatile bool always = true; always;)
        continue;
}

PROCEDURE(refuses)
{
    RETURNSIGNAL(SIGNAL_INVALID_ARGUMENTS, "never")
}

/* Too long for an ordinary watch, but not for a keen one. */
PROCEDURE(toils)
{
    static volatile int turns;
    for (int i = 0; i < 1600 && GETINT(ARG0) % 1009 * 7 % 1009 == 5; i++) {
        pthread_mutex_lock(&lock);
        turns++;
        pthread_mutex_unlock(&lock);
    }
}

static iconv_t converter;

PROCEDURE(converts)
{
    iconv(converter, NULL, NULL, NULL, NULL);
}

PROCEDURE(converts_alone)
{
    iconv_t own = iconv_open("ASCII", "UTF-8");
    iconv(own, NULL, NULL, NULL, NULL);
    iconv_close(own);
}

/* Works two pages hard enough for the recorder to mirror them, and aborts if they then behave
 * unlike any other memory. */
PROCEDURE(labours)
{
    enum { PAGE = 4096, TURNS = 30 };
    static pthread_mutex_t working = PTHREAD_MUTEX_INITIALIZER;
    static _Alignas(PAGE) volatile struct __attribute__((packed)) {
        uint64_t first;
        char gap[PAGE - sizeof(uint64_t) - 1];
        uint64_t across;
        char rest[PAGE - sizeof(uint64_t) + 1];
    } pages;
    pthread_mutex_lock(&working);
    for (int i = 0; i < TURNS; i++) {
        pages.first += 3;
        pages.across += 0x101;
    }
    if (pages.first != UINT64_C(3) * TURNS || pages.across != UINT64_C(0x101) * TURNS)
        abort();
    if (madvise((void *)&pages, sizeof pages, MADV_DONTNEED) != 0 || pages.first || pages.across)
        abort();
    pthread_mutex_unlock(&working);
}

LOADFUNCS
converter = iconv_open("ASCII", "UTF-8");
ADDPROC(scratch, "subjects.scratch", "b", ".string", "n=.int");
ADDPROC(guarded, "subjects.guarded", "b", ".string", "n=.int");
ADDPROC(published, "subjects.published", "b", ".int", "n=.int");
ADDPROC(threaded, "subjects.threaded", "b", ".int", "n=.int");
ADDPROC(spooled, "subjects.spooled", "b", ".string", "n=.int");
ADDPROC(splits, "subjects.splits", "b", ".string", "text=.string");
ADDPROC(exits, "subjects.exits", "b", ".void", "");
ADDPROC(spins, "subjects.spins", "b", ".void", "");
ADDPROC(refuses, "subjects.refuses", "b", ".void", "n=.int");
ADDPROC(finalises, "subjects.finalises", "b", ".int", "");
ADDPROC(prepare, "subjects.prepare", "b", ".void", "");
ADDPROC(prepared, "subjects.prepared", "b", ".void", "n=.int");
ADDPROC(own_buffer, "subjects.own_buffer", "b", ".string", "n=.int");
ADDPROC(remembers, "subjects.remembers", "b", ".void", "n=.int");
ADDPROC(toils, "subjects.toils", "b", ".void", "n=.int");
ADDPROC(converts, "subjects.converts", "b", ".void", "");
ADDPROC(converts_alone, "subjects.converts_alone", "b", ".void", "");
ADDPROC(labours, "subjects.labours", "b", ".void", "");
ENDLOADFUNCS
