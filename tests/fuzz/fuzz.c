#include "tests/fuzz/fuzz.h"

void refute(const char *condition, const char *file, int line)
{
    fprintf(stderr, "%s:%d: this does not hold: %s\n", file, line, condition);
    abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    lw_vm *vm;
    char *text = calloc(length + 1, 1);
    REQUIRE(text && lw_vm_create(NULL, &vm) == LW_OK);
    fuzz(vm, memcpy(text, bytes, length), length);
    lw_vm_destroy(vm);
    free(text);
    return 0;
}
