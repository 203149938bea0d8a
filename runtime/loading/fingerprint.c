#include "runtime/loading/fingerprint.h"

#include "platform/memory.h"

#include <string.h>

enum { HASHED_SIZE = 256 * 1024, SECOND = 1000000000, HUNDREDTH = SECOND / 100 };

/* Never 0. The few bytes after the last whole word are left out: no code is there. */
static uint64_t hash_start(const lw_elf *file)
{
    size_t size = file->size < HASHED_SIZE ? file->size : HASHED_SIZE;
    uint64_t hash = size;
    for (size_t at = 0; at + sizeof hash <= size; at += sizeof hash) {
        uint64_t word;
        memcpy(&word, file->bytes + at, sizeof word);
        hash = ((hash ^ (hash >> 29)) + word) * UINT64_C(0x9e3779b97f4a7c15);
    }
    return hash ? hash : 1;
}

static int64_t in_nanoseconds(struct timespec time)
{
    return (int64_t)((uint64_t)time.tv_sec * SECOND + (uint64_t)time.tv_nsec);
}

/* The change time, if any write from now on is sure to give another; else 0. Files are stamped from
 * the coarse clock, but some file systems count only in hundredths of a second, or in pairs of
 * seconds. */
static int64_t if_settled(struct timespec touched)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME_COARSE, &now);
    int64_t grain = !touched.tv_nsec              ? INT64_C(2) * SECOND
                    : touched.tv_nsec % HUNDREDTH ? 0
                                                  : HUNDREDTH;
    return in_nanoseconds(touched) < in_nanoseconds(now) - grain ? in_nanoseconds(touched) : 0;
}

void lw_fingerprint_take(lw_fingerprint *print, const lw_elf *file, struct timespec touched)
{
    print->holds_for = if_settled(touched);
    print->hash = hash_start(file);
}

bool lw_fingerprint_matches(lw_fingerprint *print, const char *path, struct timespec touched)
{
    uint64_t hash = print->hash;
    if (!hash || print->holds_for == in_nanoseconds(touched))
        return true;
    int64_t settled = if_settled(touched);
    lw_elf file;
    lw_failure ignored = {0};
    lw_status status = lw_elf_open(&file, path, &ignored);
    bool matches = status == LW_OK && hash_start(&file) == hash;
    if (matches)
        print->holds_for = settled;
    lw_elf_close(&file);
    lw_free(ignored.words);
    return matches || status == LW_UNREADABLE;
}
