#include "runtime/native/open.h"

#include "runtime/native/binding.h"

#include <dlfcn.h>
#include <stdio.h>

typedef struct reading {
    lw_image *image;
    const lw_elf *file;
    lw_failure *failure;
} reading;

static lw_status count_one(void *count, const lw_prototype *prototype)
{
    (void)prototype;
    ++*(size_t *)count;
    return LW_OK;
}

static lw_status vet(const lw_source *source, const lw_elf *file, lw_failure *failure)
{
    (void)file;
    size_t count = 0;
    lw_status status = lw_binding_vet(source->path, failure);
    if (status == LW_OK)
        status = lw_prototypes_read(source->declarations, count_one, &count, failure);
    if (status != LW_OK || count > 0)
        return status;
    return lw_fail(failure, LW_BAD_SIGNATURE,
                   "the declarations for %s hold no prototype, such as 'int abs(int j);'",
                   source->path);
}

bool lw_native_opens_on_lane(const lw_source *source, const lw_elf *file)
{
    (void)source, (void)file;
    return true;
}

/* glibc has a GNU and a POSIX function of each of these names, and its headers pick the second by
 * renaming it. The prototypes tell them apart. */
static const char *symbol_of(const lw_prototype *prototype, const lw_elf *file)
{
    const char *posix = NULL;
    if (strcmp(prototype->symbol, "strerror_r") == 0 && !prototype->result.type.pointers)
        posix = "__xpg_strerror_r";
    if (strcmp(prototype->symbol, "basename") == 0 && !(prototype->parameters->type.consts & 1))
        posix = "__xpg_basename";
    return posix && lw_elf_symbol(file, SHT_DYNSYM, posix) ? posix : prototype->symbol;
}

/* A program may replace libc's allocator, and libc's own strdup then uses the replacement. */
static void *scope_of(const reading *from, const char *name)
{
    bool allocates = lw_is_among(name, "malloc calloc realloc reallocarray free aligned_alloc "
                                       "memalign posix_memalign valloc malloc_usable_size ");
    return allocates && lw_elf_symbol(from->file, SHT_DYNSYM, "__libc_start_main")
               ? RTLD_DEFAULT
               : from->image->object.handle;
}

/* The loader picks the default version and runs any resolver, whose answer need not be in the file
 * at all: `time` is in the kernel's. So the file's symbols say whose function it is. Gives NULL
 * and what the library has in its place. */
static void *find_function(const reading *from, const char *name, char *lack, size_t room)
{
    const Elf64_Sym *symbol = lw_elf_symbol(from->file, SHT_DYNSYM, name);
    void *address = dlsym(scope_of(from, name), name);
    unsigned type = symbol ? ELF64_ST_TYPE(symbol->st_info) : STT_FUNC;
    Dl_info owner;
    if (type == STT_OBJECT || type == STT_TLS)
        snprintf(lack, room, ", only a variable");
    else if (address && (symbol || from->file->section_count == 0))
        return address;
    else if (symbol)
        snprintf(lack, room, ", except in a version that is kept for old programs");
    else if (address && dladdr(address, &owner))
        snprintf(lack, room, "; that is in %s", lw_file_name(owner.dli_fname));
    return NULL;
}

static lw_status add_function(void *data, const lw_prototype *prototype)
{
    const reading *from = data;
    lw_image *image = from->image;
    /* Of a name that is declared twice, the first stands. */
    if (lw_names_contain(&image->names, prototype->name))
        return LW_OK;
    lw_plan plan;
    lw_plan_make(&plan, prototype);

    char lack[NAME_MAX] = "";
    void *function = find_function(from, symbol_of(prototype, from->file), lack, sizeof lack);
    if (!function && !prototype->in_header && !*plan.obstacle)
        return lw_fail(from->failure, LW_UNRESOLVED, "%s has no function %s%s", image->info.path,
                       prototype->symbol, lack);
    if (!function && !*plan.obstacle)
        snprintf(plan.obstacle, sizeof plan.obstacle, "the library has no such function%s", lack);
    return lw_binding_add(image, &plan, function, "a plain C library claims nothing")
               ? LW_OK
               : lw_fail_plainly(from->failure, LW_NO_MEMORY, image->info.path);
}

static lw_status read_library(lw_image *image, const lw_source *source, const lw_elf *file,
                              lw_failure *failure)
{
    reading from = {image, file, failure};
    return lw_prototypes_read(source->declarations, add_function, &from, failure);
}

const lw_abi lw_declared_abi = {
    .vet = vet, .opens_on_lane = lw_native_opens_on_lane, .read = read_library};
