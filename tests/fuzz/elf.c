/* A file, read as far as the library reads one by itself. It never reaches the dynamic loader. */
#include "platform/memory.h"
#include "runtime/private/private.h"
#include "runtime/rxpa/open.h"
#include "runtime/vm.h"
#include "tests/fuzz/fuzz.h"

#include <sys/mman.h>
#include <unistd.h>

/* The reader's mapping is a heap block of the file's size, so that a read past its end is seen. */
// NOLINTBEGIN(bugprone-reserved-identifier): the linker's --wrap fixes the names
void *__wrap_mmap(void *hint, size_t size, int access, int flags, int descriptor, off_t offset);
void *__wrap_mmap(void *hint, size_t size, int access, int flags, int descriptor, off_t offset)
{
    (void)hint, (void)access, (void)flags;
    void *bytes = malloc(size);
    REQUIRE(pread(descriptor, bytes, size, offset) == (ssize_t)size);
    return bytes;
}

int __wrap_munmap(void *bytes, size_t size);
int __wrap_munmap(void *bytes, size_t size)
{
    (void)size;
    free(bytes);
    return 0;
}
// NOLINTEND(bugprone-reserved-identifier)

static void check_segments(const lw_elf *file)
{
    for (size_t i = 0; i < file->segment_count; i++) {
        const Elf64_Phdr *segment = &file->segments[i];
        uint64_t end;
        if (segment->p_type == PT_LOAD)
            REQUIRE(!__builtin_add_overflow(segment->p_offset, segment->p_filesz, &end) &&
                    end <= file->size);
    }
}

void fuzz(lw_vm *vm, char *text, size_t length)
{
    char path[32];
    int descriptor = memfd_create("plugin", 0);
    REQUIRE(write(descriptor, text, length) == (ssize_t)length);
    snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);

    lw_elf file;
    lw_status status = lw_elf_open(&file, path, &vm->failure);
    if (status == LW_OK) {
        check_segments(&file);
        const lw_source source = {.path = path};
        lw_rxpa_abi.opens_on_lane(&source, &file);
        status = lw_rxpa_abi.vet(&source, &file, &vm->failure);
    }
    if (status == LW_OK) {
        char *sharing;
        status = lw_private_survey(&file, path, &sharing, &vm->failure);
        lw_free(sharing);
    }
    REQUIRE(status == LW_OK || strstr(lw_vm_error(vm), path));
    lw_elf_close(&file);
    close(descriptor);
}
