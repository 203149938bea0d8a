/* Memory straight from the kernel, which leaves the host free to choose its allocator later. */
#include "platform/memory.h"

#include <stdalign.h>
#include <sys/mman.h>

enum { CHUNK = 65536 };

void *lw_allocate_for_good(size_t size)
{
    static char *next;
    static size_t left;
    size = lw_round_up(size, alignof(max_align_t));
    if (size > left) {
        size_t chunk_size = size > CHUNK ? size : CHUNK;
        char *chunk =
            mmap(NULL, chunk_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (chunk == MAP_FAILED)
            return NULL;
        next = chunk;
        left = chunk_size;
    }
    next += size;
    left -= size;
    return next - size;
}
