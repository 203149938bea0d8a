#include "runtime/rxpa/open.h"

#include "runtime/rxpa/registrar.h"
#include "runtime/rxpa/table.h"
#include "runtime/say.h"

#define INITIALIZER "_initfuncs"
#define QUERY_V1 "_rxpa_query_v1"
#define QUERY_V2 "_rxpa_query_v2"
#define TABLE_COPY "_rxpa_initctx"

/* Tables from the first size up to, but not including, the second have other layouts. */
enum { OLDEST_TABLE = 7, OLDEST_USABLE_TABLE = 21 };

static lw_status refuse_non_plugin(const char *path, lw_failure *failure)
{
    return lw_fail(
        failure, LW_NOT_PLUGIN,
        "%s is not a plugin: it does not export " INITIALIZER
        " (a plugin needs LOADFUNCS and -DBUILD_DLL; a plain C library needs declarations)",
        path);
}

static lw_status check_table(size_t slots, const char *path, lw_failure *failure)
{
    if (slots < OLDEST_TABLE || slots >= OLDEST_USABLE_TABLE)
        return LW_OK;
    return lw_fail(
        failure, LW_OLD_ABI,
        "%s was built for a helper table of %zu slots, from before April 2026, and would "
        "give wrong results; rebuild it with a current crexxpa.h",
        path, slots);
}

static bool lacks_manifest(const lw_source *source, const lw_elf *file)
{
    const lw_linked *linked = source->linked;
    if (linked)
        return !linked->v2 && !linked->v1;
    return !lw_elf_symbol(file, SHT_DYNSYM, QUERY_V2) && !lw_elf_symbol(file, SHT_DYNSYM, QUERY_V1);
}

static lw_status vet(const lw_source *source, const lw_elf *file, lw_failure *failure)
{
    const char *path = source->path;
    if (!file->section_count)
        return LW_OK;
    if (!lw_elf_symbol(file, SHT_DYNSYM, INITIALIZER))
        return refuse_non_plugin(path, failure);
    if (source->needs_manifest && lacks_manifest(source, file))
        return lw_fail(failure, LW_WRONG_PLUGIN,
                       "%s has no manifest, and so no id; it can be loaded only by its path", path);
    const Elf64_Sym *table = lw_elf_symbol(file, SHT_SYMTAB, TABLE_COPY);
    return table ? check_table(table->st_size / sizeof(uintptr_t), path, failure) : LW_OK;
}

/* The longest start of the helper table that stands among the words. They are the plugin's, padding
 * and all, so the sanitizers must look away. */
__attribute__((no_sanitize("address", "thread"))) static size_t
measure_copy(const volatile uintptr_t *words, size_t count)
{
    const uintptr_t *ours = lw_rxpa_tables()->slots;
    size_t longest = 0;
    for (size_t start = 0; start < count && longest < OLDEST_USABLE_TABLE; start++) {
        size_t run = 0;
        while (run < OLDEST_USABLE_TABLE && start + run < count && words[start + run] == ours[run])
            run++;
        if (run > longest)
            longest = run;
    }
    return longest;
}

/* A stripped file shows its table's size only in how much of ours its initialiser copied. */
static size_t count_copied_slots(const lw_object *object, const lw_elf *file)
{
    size_t slots = 0;
    for (size_t i = 0; i < file->segment_count; i++) {
        const Elf64_Phdr *segment = &file->segments[i];
        if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_W))
            continue;
        size_t skew = segment->p_vaddr % sizeof(uintptr_t);
        // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives the base as an integer
        const uintptr_t *words = (const uintptr_t *)(object->base + segment->p_vaddr - skew);
        size_t copied = measure_copy(words, (segment->p_memsz + skew) / sizeof *words);
        if (copied > slots)
            slots = copied;
    }
    return slots;
}

static void *create_session(const void *context)
{
    const lw_image *image = context;
    const rxpa_plugin_manifest_v2 *manifest = &image->manifest.v2;
    lw_say_exit_function *say_exit = image->say_exit;
    LW_CLEANUP(lw_say_stop_catching) lw_say_catcher catcher;
    lw_say_catch(&catcher, &say_exit);
    void *session = manifest->session_create_with_host
                        ? manifest->session_create_with_host(&lw_rxpa_tables()->services)
                        : manifest->session_create();
    lw_say_hand_over(say_exit);
    return session;
}

static lw_status read_file(lw_image *image, const lw_elf *file, lw_failure *failure)
{
    const char *path = image->info.path;
    const lw_object *object = &image->object;
    void (*initializer)(const rxpa_helpers *) = lw_object_export(object, INITIALIZER);
    if (!initializer)
        return refuse_non_plugin(path, failure);
    lw_status status = lw_register_file(image, initializer, failure);
    /* Even where there is a symbol: AddressSanitizer pads its size. */
    if (status == LW_OK)
        status = check_table(count_copied_slots(object, file), path, failure);
    if (status != LW_OK)
        return status;
    image->manifest =
        lw_manifest_read(lw_object_export(object, QUERY_V1), lw_object_export(object, QUERY_V2));
    image->info.id = image->manifest.id;
    return LW_OK;
}

static lw_status read_linked(lw_image *image, const lw_linked *linked, lw_failure *failure)
{
    lw_status status = lw_register_linked(image, linked, failure);
    if (status != LW_OK)
        return status;
    image->manifest = lw_manifest_take(linked->v1, linked->v2);
    image->info.id = linked->id;
    return LW_OK;
}

static lw_status read_plugin(lw_image *image, const lw_source *source, const lw_elf *file,
                             lw_failure *failure)
{
    LW_CLEANUP(lw_say_stop_catching) lw_say_catcher catcher;
    lw_say_catch(&catcher, &image->say_exit);
    lw_status status = source->linked ? read_linked(image, source->linked, failure)
                                      : read_file(image, file, failure);
    if (status != LW_OK)
        return status;
    image->info.manifest_version = image->manifest.version;
    const rxpa_plugin_manifest_v2 *hooks = &image->manifest.v2;
    if (hooks->session_create)
        image->factory.hooks = (lw_session_hooks){create_session, image, hooks->session_destroy,
                                                  hooks->session_enter, hooks->session_leave};
    for (size_t i = 0; i < image->info.proc_count; i++)
        lw_entry_claim(image->entries[i],
                       lw_manifest_claim(&image->manifest, image->entries[i]->info.name));
    return LW_OK;
}

const lw_abi lw_rxpa_abi = {vet, lacks_manifest, read_plugin};
