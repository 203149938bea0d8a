/* The libraries that a copy needs are loaded before it, by a scout: an object with no code, which
 * has the plugin's list of libraries and its run path. If a copy loaded them itself, they would
 * bind to that copy's symbols, so that it was shared and could never go; and a copy has no folder
 * to be its $ORIGIN. */
#include "runtime/private/private.h"

#include "runtime/private/memory_file.h"

#include <stdio.h>
#include <string.h>
#include <sys/auxv.h>

/* Then come the dynamic entries, and then the strings. */
typedef struct scout_head {
    Elf64_Ehdr header;
    Elf64_Phdr segments[3];
    Elf64_Sym no_symbol;
} scout_head;

typedef struct scout {
    lw_memory_file file;
    size_t next_entry; /* these three are offsets in the file */
    size_t strings;
    size_t end;
} scout;

static void add_entry(scout *made, Elf64_Sxword tag, Elf64_Xword value)
{
    lw_memory_file_put(&made->file, made->next_entry, &(Elf64_Dyn){tag, {value}},
                       sizeof(Elf64_Dyn));
    made->next_entry += sizeof(Elf64_Dyn);
}

static void add_text(scout *made, const char *text, size_t length)
{
    lw_memory_file_put(&made->file, made->end, text, length);
    made->end += length;
}

static size_t origin_length(const char *text)
{
    static const char *const spellings[] = {"$ORIGIN", "${ORIGIN}"};
    for (size_t i = 0; i < sizeof spellings / sizeof *spellings; i++)
        if (strncmp(text, spellings[i], strlen(spellings[i])) == 0)
            return strlen(spellings[i]);
    return 0;
}

bool lw_private_needs_origin(const lw_elf *file)
{
    lw_elf_table table = lw_elf_table_of(file, SHT_DYNAMIC);
    const Elf64_Dyn *entries = table.items;
    for (size_t i = 0; i < table.count; i++)
        if ((entries[i].d_tag == DT_RUNPATH || entries[i].d_tag == DT_RPATH) &&
            strstr(lw_elf_text(&table, entries[i].d_un.d_val), "ORIGIN"))
            return true;
    return false;
}

/* Puts the plugin's folder in place of $ORIGIN. */
static void add_text_entry(scout *made, Elf64_Sxword tag, const char *text)
{
    const char *path = made->file.path;
    size_t folder = (size_t)(strrchr(path, '/') - path);
    add_entry(made, tag, made->end - made->strings);
    for (const char *at = text; (at = strchr(at, '$'));) {
        size_t length = origin_length(at);
        if (length) {
            add_text(made, text, (size_t)(at - text));
            add_text(made, path, folder ? folder : 1);
            text = at + length;
        }
        at++;
    }
    add_text(made, text, strlen(text) + 1);
}

static void add_head(scout *made, const lw_elf *plugin)
{
    size_t entries = sizeof(scout_head);
    size_t entries_size = made->strings - entries;
    scout_head head = {
        .segments = {
            {PT_LOAD, PF_R | PF_W, 0, 0, 0, made->end, made->end, getauxval(AT_PAGESZ)},
            {PT_DYNAMIC, PF_R | PF_W, entries, entries, entries, entries_size, entries_size, 8},
            {.p_type = PT_GNU_STACK, .p_flags = PF_R | PF_W},
        }};
    memcpy(&head.header, plugin->bytes, sizeof head.header);
    head.header.e_phoff = offsetof(scout_head, segments);
    head.header.e_phnum = sizeof head.segments / sizeof *head.segments;
    head.header.e_entry = head.header.e_shoff = head.header.e_shnum = head.header.e_shstrndx = 0;
    lw_memory_file_put(&made->file, 0, &head, sizeof head);
}

static lw_status open_scout(lw_object *object, const lw_elf *plugin, const char *path,
                            lw_failure *failure)
{
    enum { OWN_ENTRIES = 4 }; /* with the zero one that ends them */
    lw_elf_table table = lw_elf_table_of(plugin, SHT_DYNAMIC);
    const Elf64_Dyn *entries = table.items;
    size_t strings = sizeof(scout_head) + (table.count + OWN_ENTRIES) * sizeof *entries;
    scout made = {lw_memory_file_create(path), sizeof(scout_head), strings, strings + 1};
    for (size_t i = 0; i < table.count; i++) {
        Elf64_Sxword tag = entries[i].d_tag;
        if (tag == DT_NEEDED || tag == DT_RUNPATH || tag == DT_RPATH)
            add_text_entry(&made, tag, lw_elf_text(&table, entries[i].d_un.d_val));
    }
    add_entry(&made, DT_STRTAB, strings);
    add_entry(&made, DT_STRSZ, made.end - strings);
    add_entry(&made, DT_SYMTAB, offsetof(scout_head, no_symbol));
    add_head(&made, plugin);
    return lw_memory_file_load(&made.file, object, &(lw_elf){0}, failure);
}

/* Keeps those that the process has, and says whether that is all of them. A library may have
 * threads or keys that nobody has looked for, so it does not go with the last copy. */
static bool keep_libraries(const lw_elf *plugin)
{
    lw_elf_table table = lw_elf_table_of(plugin, SHT_DYNAMIC);
    const Elf64_Dyn *entries = table.items;
    bool all = true;
    for (size_t i = 0; i < table.count; i++)
        if (entries[i].d_tag == DT_NEEDED)
            all &= lw_keep_if_mapped(lw_elf_text(&table, entries[i].d_un.d_val));
    return all;
}

/* The scout defines nothing, so it fails where a library needs one of the plugin's symbols. */
static lw_status explain(const lw_elf *plugin, const char *path, lw_failure *failure)
{
    static const char lead[] = "undefined symbol: ";
    const char *missing = strstr(lw_failure_words(failure), lead);
    char name[256] = "";
    if (missing)
        snprintf(name, sizeof name, "%s", missing + strlen(lead));
    name[strcspn(name, ",")] = '\0';
    if (!*name || !lw_elf_symbol(plugin, SHT_DYNSYM, name))
        return LW_UNRESOLVED;
    return lw_fail(failure, LW_NOT_PRIVATE,
                   "%s cannot be private: a library that it uses needs its %s, and would be bound "
                   "to one copy",
                   path, name);
}

lw_status lw_private_load_libraries(const lw_elf *file, const char *path, lw_failure *failure)
{
    if (keep_libraries(file))
        return LW_OK;
    if (strchr(path, ':') && lw_private_needs_origin(file))
        return lw_fail(failure, LW_NOT_PRIVATE,
                       "%s cannot be private: its path has a ':', and so cannot stand for $ORIGIN",
                       path);
    lw_object object = {0};
    lw_status status = open_scout(&object, file, path, failure);
    if (status == LW_OK)
        keep_libraries(file);
    lw_object_close(&object);
    return status == LW_UNRESOLVED ? explain(file, path, failure) : status;
}
