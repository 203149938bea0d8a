#include "tests/resources/ledger.h"

#include "tests/fixture/fixture.h"

struct ledger ledger;

static void *allocate(void *data, size_t size, size_t alignment)
{
    assert_ptr_equal(data, &ledger);
    assert_true(size > 0 && alignment <= 64 && __builtin_popcountl(alignment) == 1);
    ledger.requests++;
    if (ledger.requests >= ledger.first_refused && ledger.requests <= ledger.last_refused)
        return NULL;
    ledger.blocks++;
    void *memory = aligned_alloc(alignment, (size + alignment - 1) / alignment * alignment);
    assert_non_null(memory);
    return memset(memory, 0xA5, size);
}

static void release(void *data, void *memory)
{
    assert_ptr_equal(data, &ledger);
    assert_non_null(memory);
    ledger.blocks--;
    free(memory);
}

void use_ledger(void)
{
    assert_ok(lw_use_allocator(&(lw_allocator){sizeof(lw_allocator), allocate, release, &ledger}));
}
