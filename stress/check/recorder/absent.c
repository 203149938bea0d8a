/* For other processors, and for plugins whose sanitizer needs the signals and the heap itself. */
#include "stress/check/recorder/recorder.h"

const char *recorder_probe(void)
{
    return "the recorder runs only on x86-64, with glibc";
}

void recorder_prepare(trial *run)
{
    (void)run;
}

void recorder_attach(const scope *loaded)
{
    (void)loaded;
}

void recorder_add_copies(const scope *loaded)
{
    (void)loaded;
}

recording recorder_begin(recording inner)
{
    return inner;
}

void recorder_end(recording outer)
{
    (void)outer;
}

void recorder_order(event_kind kind, const void *object)
{
    (void)kind, (void)object;
}

void recorder_forbid(const void *address)
{
    (void)address;
}

place recorder_watched_place(uintptr_t address, size_t size)
{
    (void)address, (void)size;
    return 0;
}
