/* Copies find each other through an ELF note, which holds the distance to lw_copy_answers. */
#include "platform/copies.h"

#include "platform/compiler.h"
#include "platform/memory.h"

#include <dlfcn.h>
#include <link.h>
#include <stdatomic.h>
#include <string.h>

#define NOTE_NAME "Laneway"

/* NULL until this copy has a file, and so certainly until it has been relocated. */
LW_HIDDEN __attribute__((used)) _Atomic(lw_has_file *) lw_copy_answers;

__asm__(".pushsection .note.laneway, \"a\", %note\n"
        ".balign 4\n"
        ".long 8, 4, 1\n"
        ".asciz \"" NOTE_NAME "\"\n"
        ".long lw_copy_answers - .\n"
        ".popsection");

typedef struct note {
    Elf64_Nhdr header;
    char name[sizeof NOTE_NAME];
    int32_t distance;
} note;

typedef struct question {
    uint64_t device;
    uint64_t inode;
} question;

typedef struct whereabouts {
    uintptr_t address;
    const char *object; /* its name, which glibc leaves empty for the program itself */
} whereabouts;

static int look_in_object(struct dl_phdr_info *object, size_t size, void *data)
{
    (void)size;
    whereabouts *sought = data;
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const Elf64_Phdr *segment = &object->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD &&
            sought->address - (object->dlpi_addr + segment->p_vaddr) < segment->p_memsz) {
            sought->object = object->dlpi_name;
            return true;
        }
    }
    return false;
}

/* This runs for each static procedure, and dladdr would go through all of the object's symbols. */
void lw_keep_mapped(const void *address)
{
    whereabouts sought = {(uintptr_t)address, ""};
    dl_iterate_phdr(look_in_object, &sought);
    if (*sought.object && !dlopen(sought.object, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE))
        dlerror();
}

void lw_stay_mapped(void)
{
    static atomic_flag done = ATOMIC_FLAG_INIT;
    if (!atomic_flag_test_and_set(&done))
        lw_keep_mapped(&done);
}

static lw_has_file *find_answerer(const char *notes, size_t size, size_t alignment)
{
    for (size_t at = 0; at + sizeof(note) <= size;) {
        const note *found = (const note *)(const void *)(notes + at);
        if (found->header.n_namesz == sizeof NOTE_NAME &&
            memcmp(found->name, NOTE_NAME, sizeof NOTE_NAME) == 0) {
            _Atomic(lw_has_file *) *answers = (void *)((char *)&found->distance + found->distance);
            return answers == &lw_copy_answers ? NULL : atomic_load(answers);
        }
        at = lw_round_up(at + sizeof found->header + found->header.n_namesz, alignment);
        at = lw_round_up(at + found->header.n_descsz, alignment);
    }
    return NULL;
}

static int ask_object(struct dl_phdr_info *object, size_t size, void *data)
{
    (void)size;
    const question *asked = data;
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const Elf64_Phdr *segment = &object->dlpi_phdr[i];
        if (segment->p_type != PT_NOTE)
            continue;
        // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives the base as an integer
        const char *notes = (const char *)(object->dlpi_addr + segment->p_vaddr);
        lw_has_file *has_file =
            find_answerer(notes, segment->p_memsz, segment->p_align == 8 ? 8 : 4);
        if (has_file && has_file(asked->device, asked->inode))
            return true;
    }
    return false;
}

bool lw_other_copy_has_file(lw_has_file *ours, uint64_t device, uint64_t inode)
{
    atomic_store(&lw_copy_answers, ours);
    return dl_iterate_phdr(ask_object, &(question){device, inode});
}
