/* The process's allocator. A plugin's blocks come from an arena at a fixed address, and are fresh,
 * and so unwatched and cheap, until the arena is sealed: when their call ends or gives way, or one
 * of them is published. A sealed block's address is never used again, so reuse is not taken for
 * sharing. The host's blocks come from another arena, which is never sealed. */
#include "stress/check/recorder/parts.h"

#include <errno.h>
#include <malloc.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>

enum { ALIGNMENT = 16, CLASSES = 128, GROWTH = 1 << 20, MOST_MAPPINGS = 64 };

#define ARENA_SIZE ((uintptr_t)1 << 30)

typedef struct block {
    uintptr_t address;
    place site;
    uint32_t size; /* as asked for */
    uint32_t next; /* 1 + the index of the next free block of its class, or 0 */
    uint8_t class;
    bool live;
    bool runtimes;
} block;

/* Its blocks are listed in order of address, in pages just below it. */
typedef struct arena {
    uintptr_t start;
    uintptr_t used, mapped, sealed; /* in bytes */
    size_t count, sealed_count;
    uintptr_t listed; /* bytes that are mapped for the list */
    uint32_t free[CLASSES];
} arena;

static arena hosts = {.start = (uintptr_t)0x2a << 40};
static arena plugins = {.start = (uintptr_t)0x2b << 40};
static atomic_flag busy = ATOMIC_FLAG_INIT; /* against threads that do not take turns */

/* What plugins have mapped since the last seal. */
static block mappings[MOST_MAPPINGS];
static size_t mapping_count;

static block *blocks_of(const arena *of)
{
    return pointer_to(of->start - 4 * ARENA_SIZE);
}

static bool grow(uintptr_t start, uintptr_t *mapped, uintptr_t needed)
{
    if (needed <= *mapped)
        return true;
    uintptr_t end = start + *mapped;
    uintptr_t more = round_up(needed - *mapped, GROWTH);
    uintptr_t request[] = {end,
                           more,
                           PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE,
                           (uintptr_t)-1,
                           0};
    if ((uintptr_t)system_call(SYS_mmap, request) != end)
        return false;
    *mapped += more;
    return true;
}

bool heap_reserve(void)
{
    return grow(plugins.start, &plugins.mapped, 1);
}

/* Four sizes to each doubling. */
static size_t capacity_of(unsigned class)
{
    return (size_t)(4 + class % 4) << (class / 4 + 2);
}

static block *carve(arena *from, unsigned class, size_t alignment)
{
    uintptr_t at = round_up(from->used, alignment);
    uintptr_t end = at + capacity_of(class);
    if (end > ARENA_SIZE || !grow(from->start, &from->mapped, end) ||
        !grow((uintptr_t)blocks_of(from), &from->listed, (from->count + 1) * sizeof(block)))
        return NULL;
    from->used = end;
    block *made = &blocks_of(from)[from->count++];
    *made = (block){.address = from->start + at, .class = (uint8_t) class};
    return made;
}

static block *take(arena *from, size_t size, size_t alignment, bool *used_before)
{
    unsigned class = 0;
    while (capacity_of(class) < size)
        class ++;
    *used_before = alignment == ALIGNMENT && from->free[class];
    if (!*used_before)
        return carve(from, class, alignment);
    block *found = &blocks_of(from)[from->free[class] - 1];
    from->free[class] = found->next;
    return found;
}

static arena *arena_of(uintptr_t address)
{
    return address - plugins.start < ARENA_SIZE ? &plugins : &hosts;
}

/* The last block that starts at or before the address. */
static block *block_of(uintptr_t address)
{
    const arena *within = arena_of(address);
    if (address - within->start >= within->used)
        return NULL;
    size_t low = 0;
    for (size_t high = within->count; high - low > 1;) {
        size_t middle = (low + high) / 2;
        *(blocks_of(within)[middle].address <= address ? &low : &high) = middle;
    }
    return &blocks_of(within)[low];
}

static void lock(void)
{
    while (atomic_flag_test_and_set_explicit(&busy, memory_order_acquire))
        system_call(SYS_sched_yield, (uintptr_t[ARGUMENT_REGISTERS]){0});
}

static void unlock(void)
{
    atomic_flag_clear_explicit(&busy, memory_order_release);
}

/* Whether it is for a plugin; if so, says where in the plugin, and for whose use. */
static bool describe_request(uintptr_t caller, block *request)
{
    module_role by = recorded ? role_of(caller) : MODULE_HOST;
    /* A hook that ends by allocating returns straight to the host, which called it by pointer. */
    if (by == MODULE_HOST &&
        (!recorded || module_of(caller)->is_loader || follows_named_call(caller)))
        return false;
    const outcall *call = by == MODULE_PLUGIN ? NULL : outcall_at((uintptr_t)&by);
    request->site = place_of(call ? call->site : caller - 1);
    if (by != MODULE_RUNTIME)
        return true;
    const char *import = call && call->import ? recorded->imports[call->import - 1] : "";
    bool for_streams =
        strstr(import, "locale") || strstr(import, "_ZNSo") || strstr(import, "_ZNSi");
    request->runtimes =
        !call || (module_of(caller)->is_libc ? call->role != ROLE_GIVES : for_streams);
    return call && !call->to_host;
}

static void *allocate(size_t size, size_t alignment, bool zeroed, uintptr_t caller)
{
    block request = {0};
    arena *from = describe_request(caller, &request) ? &plugins : &hosts;
    bool used_before = false;
    lock();
    block *taken =
        size < ARENA_SIZE && alignment < ARENA_SIZE
            ? take(from, size, alignment < ALIGNMENT ? ALIGNMENT : alignment, &used_before)
            : NULL;
    if (taken)
        *taken = (block){taken->address, request.site, (uint32_t)size,  0,
                         taken->class,   true,         request.runtimes};
    unlock();
    if (!taken) {
        errno = ENOMEM;
        return NULL;
    }
    void *memory = pointer_to(taken->address);
    return zeroed && used_before ? memset(memory, 0, size) : memory;
}

static void record_free(const block *freed, uintptr_t caller)
{
    bool was_outside = step_in();
    if (was_outside)
        offer_switch();
    record((event){.kind = EVENT_FREE,
                   .address = freed->address,
                   .size = freed->size,
                   .marks = (was_outside ? MARK_POINT : 0) |
                            (freed->runtimes || !was_outside ? MARK_VAGUE : 0)},
           caller - 1, (uintptr_t)&was_outside);
    step_out(was_outside);
}

static void release(void *memory, uintptr_t caller)
{
    uintptr_t address = (uintptr_t)memory;
    arena *within = arena_of(address);
    if (!memory)
        return;
    block *freed = block_of(address);
    if (freed && address - within->start < within->sealed)
        record_free(freed, caller);
    if (!freed || freed->address != address || !freed->live)
        abort();
    lock();
    freed->live = false;
    if (address - within->start >= within->sealed) {
        freed->next = within->free[freed->class];
        within->free[freed->class] = (uint32_t)(freed - blocks_of(within)) + 1;
    }
    unlock();
}

static void announce(const block *kept)
{
    record(
        (event){.kind = EVENT_BLOCK,
                .address = kept->address,
                .size = kept->size,
                .site = kept->site < place_in(REALM_MODULE, 0) ? place_of(kept->site) : kept->site,
                .marks = kept->runtimes ? MARK_VAGUE : 0},
        0, 0);
}

void heap_seal(void)
{
    for (; mapping_count > 0; mapping_count--) {
        const block *mapping = &mappings[mapping_count - 1];
        announce(mapping);
        pages_add(mapping->address, round_up(mapping->address + mapping->size, PAGE),
                  REGION_MAPPING);
    }
    bool any = false;
    for (size_t i = plugins.sealed_count; i < plugins.count; i++) {
        if (blocks_of(&plugins)[i].live) {
            announce(&blocks_of(&plugins)[i]);
            any = true;
        }
    }
    if (!any)
        return;
    plugins.sealed_count = plugins.count;
    plugins.sealed = plugins.used = round_up(plugins.used, PAGE);
    memset(plugins.free, 0, sizeof plugins.free);
    pages_add(plugins.start, plugins.start + plugins.sealed, REGION_HEAP);
}

bool heap_is_fresh(uintptr_t address)
{
    return address >= plugins.start + plugins.sealed && address < plugins.start + plugins.used;
}

bool heap_is_hosts(uintptr_t address)
{
    const block *within = arena_of(address) == &hosts ? block_of(address) : NULL;
    return within && !within->site;
}

bool heap_is_runtimes(uintptr_t address)
{
    const block *within = block_of(address);
    return within && within->runtimes;
}

static void forget_mapping(uintptr_t address, size_t size)
{
    for (size_t i = mapping_count; i-- > 0;)
        if (address < mappings[i].address + mappings[i].size &&
            mappings[i].address < address + size)
            mappings[i] = mappings[--mapping_count];
    pages_forget(address, address + size);
}

static long change_mapping(long number, const uintptr_t *arguments)
{
    bool was_outside = step_in();
    if (recorded && arguments[0] && (number != SYS_mmap || arguments[3] & MAP_FIXED))
        forget_mapping(arguments[0], arguments[1]);
    long result = system_call(number, arguments);
    step_out(was_outside);
    if (result < 0)
        errno = (int)-result;
    return result < 0 ? -1 : result;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

EXPORTED void *malloc(size_t size)
{
    return allocate(size, ALIGNMENT, false, CALLER);
}

EXPORTED void *calloc(size_t count, size_t size)
{
    size_t total;
    return allocate(__builtin_mul_overflow(count, size, &total) ? SIZE_MAX : total, ALIGNMENT, true,
                    CALLER);
}

EXPORTED void *aligned_alloc(size_t alignment, size_t size)
{
    return allocate(size, alignment, false, CALLER);
}

EXPORTED void *memalign(size_t alignment, size_t size)
{
    return allocate(size, alignment, false, CALLER);
}

EXPORTED void *valloc(size_t size)
{
    return allocate(size, PAGE, false, CALLER);
}

EXPORTED int posix_memalign(void **memory, size_t alignment, size_t size)
{
    void *made = allocate(size, alignment, false, CALLER);
    if (made)
        *memory = made;
    return made ? 0 : ENOMEM;
}

EXPORTED size_t malloc_usable_size(void *memory)
{
    const block *found = block_of((uintptr_t)memory);
    return found ? found->size : 0;
}

EXPORTED void free(void *memory)
{
    release(memory, CALLER);
}

EXPORTED void *realloc(void *memory, size_t size)
{
    uintptr_t address = (uintptr_t)memory;
    block *old = block_of(address);
    if (old && old->live && size && size <= capacity_of(old->class) && !pages_hold(address)) {
        old->size = (uint32_t)size;
        return memory;
    }
    void *moved = memory && !size ? NULL : allocate(size, ALIGNMENT, false, CALLER);
    if (moved && memory && old) {
        bool was_outside = step_in();
        memcpy(moved, memory, size < old->size ? size : old->size);
        step_out(was_outside);
    }
    if (moved || !size)
        release(memory, CALLER);
    return moved;
}

EXPORTED void *mmap(void *at, size_t size, int protection, int flags, int file, off_t offset)
{
    long address = change_mapping(SYS_mmap, (uintptr_t[]){(uintptr_t)at, size,
                                                          (uintptr_t)protection, (uintptr_t)flags,
                                                          (uintptr_t)file, (uintptr_t)offset});
    block request = {.address = (uintptr_t)address, .size = (uint32_t)size};
    if (address != -1 && protection == (PROT_READ | PROT_WRITE) && !(flags & MAP_STACK) &&
        size < ARENA_SIZE && mapping_count < MOST_MAPPINGS && describe_request(CALLER, &request))
        mappings[mapping_count++] = request;
    return pointer_to((uintptr_t)address);
}

EXPORTED void *mmap64(void *, size_t, int, int, int, off_t) __attribute__((alias("mmap")));

EXPORTED int munmap(void *at, size_t size)
{
    return (int)change_mapping(SYS_munmap, (uintptr_t[ARGUMENT_REGISTERS]){(uintptr_t)at, size});
}

/* Memory whose protection a plugin manages itself is not watched. */
EXPORTED int mprotect(void *at, size_t size, int protection)
{
    return (int)change_mapping(
        SYS_mprotect, (uintptr_t[ARGUMENT_REGISTERS]){(uintptr_t)at, size, (uintptr_t)protection});
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
