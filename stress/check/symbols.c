#include "stress/check/symbols.h"

#include "stress/catalogue/module.h"
#include "stress/check/sources.h"
#include "stress/count.h"

#include <ctype.h>
#include <dwarf.h>
#include <elfutils/libdw.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct variable {
    uint64_t start, size;
    const char *name;
    Dwarf_Die type;
} variable;

struct symbols {
    pool **memory;
    const char *name;
    module file;
    Dwarf *dwarf;
    bool indexed;
    variable *variables;
    size_t variable_count;
    Dwarf_Off judged_unit; /* the latest whose sources were read */
    bool unit_is_plain;
};

symbols *symbols_open(const char *path, pool **memory)
{
    symbols *made = pool_array(memory, 1, sizeof *made);
    made->memory = memory;
    made->name = pool_format(memory, "%s", *path ? basename(path) : "host");
    made->file = module_open(path);
    made->dwarf = made->file.elf ? dwarf_begin_elf(made->file.elf, DWARF_C_READ, NULL) : NULL;
    return made;
}

void symbols_close(symbols *of)
{
    dwarf_end(of->dwarf);
    module_close(&of->file);
}

typedef struct table {
    Elf_Data *data;
    size_t count, names;
} table;

static table table_of(const symbols *in, Elf64_Word type)
{
    GElf_Shdr header;
    for (Elf_Scn *each = NULL; in->file.elf && (each = elf_nextscn(in->file.elf, each));)
        if (gelf_getshdr(each, &header) && header.sh_type == type && header.sh_entsize)
            return (table){elf_getdata(each, NULL), header.sh_size / header.sh_entsize,
                           header.sh_link};
    return (table){0};
}

static const char *symbol_at(const symbols *in, uint64_t address)
{
    table all = table_of(in, SHT_SYMTAB);
    if (!all.data)
        all = table_of(in, SHT_DYNSYM);
    GElf_Sym symbol;
    for (size_t i = 0; i < all.count && gelf_getsym(all.data, (int)i, &symbol); i++)
        if (address - symbol.st_value < symbol.st_size && GELF_ST_TYPE(symbol.st_info) != STT_TLS)
            return elf_strptr(in->file.elf, all.names, symbol.st_name);
    return NULL;
}

needs symbols_needs(symbols *of)
{
    needs found = {0};
    table all = table_of(of, SHT_DYNSYM);
    GElf_Sym symbol;
    char *name;
    for (size_t i = 1; i < all.count && gelf_getsym(all.data, (int)i, &symbol); i++)
        if (symbol.st_shndx == SHN_UNDEF &&
            (name = elf_strptr(of->file.elf, all.names, symbol.st_name)))
            POOL_APPEND(of->memory, found.functions.items, found.functions.count,
                        pool_format(of->memory, "%s", name));
    all = table_of(of, SHT_DYNAMIC);
    GElf_Dyn entry;
    for (size_t i = 0; i < all.count && gelf_getdyn(all.data, (int)i, &entry); i++)
        if (entry.d_tag == DT_NEEDED &&
            (name = elf_strptr(of->file.elf, all.names, entry.d_un.d_val)))
            POOL_APPEND(of->memory, found.libraries.items, found.libraries.count,
                        pool_format(of->memory, "%s", name));
    return found;
}

/* Not by the table of address ranges, which clang leaves out. */
static bool unit_at(const symbols *in, uint64_t pc, Dwarf_Die *unit)
{
    for (Dwarf_CU *each = NULL;
         in->dwarf && dwarf_get_units(in->dwarf, each, &each, NULL, NULL, unit, NULL) == 0;)
        if (dwarf_haspc(unit, pc) > 0)
            return true;
    return false;
}

static Dwarf_Word number_of(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word number = 0;
    dwarf_formudata(dwarf_attr(die, name, &attribute), &number);
    return number;
}

static bool type_of(Dwarf_Die *die, Dwarf_Die *type)
{
    Dwarf_Attribute attribute;
    return dwarf_formref_die(dwarf_attr_integrate(die, DW_AT_type, &attribute), type);
}

/* Descends to the instruction, and keeps the innermost function and line that are the user's. */
static void descend(Dwarf_Die *scope, uint64_t pc, Dwarf_Files *files, check_location *found)
{
    Dwarf_Die child;
    for (int done = dwarf_child(scope, &child); !done; done = dwarf_siblingof(&child, &child)) {
        int tag = dwarf_tag(&child);
        if (tag != DW_TAG_namespace && dwarf_haspc(&child, pc) <= 0)
            continue;
        descend(&child, pc, files, found);
        if (tag == DW_TAG_inlined_subroutine && is_system_file(found->file)) {
            const char *caller =
                dwarf_filesrc(files, number_of(&child, DW_AT_call_file), NULL, NULL);
            found->file = caller ? caller : found->file;
            found->line = (unsigned)number_of(&child, DW_AT_call_line);
        } else if (!found->function &&
                   (tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine)) {
            found->function = dwarf_diename(&child);
        }
    }
}

static const char *file_at(const symbols *in, uint64_t pc, Dwarf_Die *unit, unsigned *number)
{
    Dwarf_Line *line = unit_at(in, pc, unit) ? dwarf_getsrc_die(unit, pc) : NULL;
    /* Line 0 is for code that several lines share. The one before it is near enough. */
    int signed_number = 0;
    for (Dwarf_Addr start; line && dwarf_lineno(line, &signed_number) == 0 && !signed_number;)
        line = dwarf_lineaddr(line, &start) == 0 ? dwarf_getsrc_die(unit, start - 1) : NULL;
    *number = (unsigned)signed_number;
    return line ? dwarf_linesrc(line, NULL, NULL) : NULL;
}

check_location symbols_locate(symbols *in, uint64_t pc)
{
    check_location found = {0};
    Dwarf_Die unit;
    Dwarf_Files *files;
    found.file = file_at(in, pc, &unit, &found.line);
    if (found.file && dwarf_getsrcfiles(&unit, &files, NULL) == 0)
        descend(&unit, pc, files, &found);
    const char *function = found.function ? found.function : symbol_at(in, pc);
    found.function = function ? pool_format(in->memory, "%s", function) : NULL;
    found.file = found.file ? pool_format(in->memory, "%s", found.file) : NULL;
    found.text = found.file ? pool_format(in->memory, "%s:%u", basename(found.file), found.line)
                            : pool_format(in->memory, "%s+%#" PRIx64, in->name, pc);
    return found;
}

static bool static_address(Dwarf_Die *die, uint64_t *address)
{
    Dwarf_Attribute location;
    Dwarf_Attribute indexed;
    Dwarf_Op *operations;
    size_t count;
    if (!dwarf_attr(die, DW_AT_location, &location) ||
        dwarf_getlocation(&location, &operations, &count) != 0 || count != 1)
        return false;
    *address = operations->number;
    return operations->atom == DW_OP_addr ||
           (operations->atom == DW_OP_addrx &&
            dwarf_getlocation_attr(&location, operations, &indexed) == 0 &&
            dwarf_formaddr(&indexed, address) == 0);
}

static void index_variables(symbols *in, Dwarf_Die *scope)
{
    Dwarf_Die child;
    for (int done = dwarf_child(scope, &child); !done; done = dwarf_siblingof(&child, &child)) {
        variable found;
        if (dwarf_tag(&child) != DW_TAG_variable)
            index_variables(in, &child);
        else if (static_address(&child, &found.start) && (found.name = dwarf_diename(&child)) &&
                 type_of(&child, &found.type) &&
                 dwarf_aggregate_size(&found.type, &found.size) == 0)
            POOL_APPEND(in->memory, in->variables, in->variable_count, found);
    }
}

static const variable *variable_at(symbols *in, uint64_t address)
{
    Dwarf_Die unit;
    for (Dwarf_CU *each = NULL;
         in->dwarf && !in->indexed &&
         dwarf_get_units(in->dwarf, each, &each, NULL, NULL, &unit, NULL) == 0;)
        index_variables(in, &unit);
    in->indexed = true;
    for (size_t i = 0; i < in->variable_count; i++)
        if (address - in->variables[i].start < in->variables[i].size)
            return &in->variables[i];
    return NULL;
}

/* The last identifier of a C++ variable's mangled name, less any ABI tag. */
static const char *unmangle(symbols *in, const char *name)
{
    const char *last = name;
    for (const char *at = name; *at && *at != '.';) {
        char *start;
        size_t length = isdigit((unsigned char)*at) ? strtoul(at, &start, 10) : 0;
        bool is_identifier = length && strnlen(start, length) == length;
        if (is_identifier && at[-1] != 'B')
            last = pool_format(in->memory, "%.*s", (int)length, start);
        at = is_identifier ? start + length : at + 1;
    }
    return last;
}

static const char *plain_name(symbols *in, const char *name)
{
    if (strncmp(name, "_Z", 2) == 0)
        return pool_format(in->memory, "%s", unmangle(in, name));
    /* gcc numbers a function's statics. */
    const char *dot = strrchr(name, '.');
    bool numbered = dot && dot[1] && !dot[1 + strspn(dot + 1, "0123456789")];
    return pool_format(in->memory, "%.*s", (int)(numbered ? (size_t)(dot - name) : strlen(name)),
                       name);
}

const char *symbols_name(symbols *in, uint64_t address)
{
    const variable *declared = variable_at(in, address);
    const char *name = declared ? declared->name : symbol_at(in, address);
    return name ? plain_name(in, name) : pool_format(in->memory, "%s+%#" PRIx64, in->name, address);
}

const char *symbols_only_thread_local(symbols *in)
{
    table all = table_of(in, SHT_SYMTAB);
    GElf_Sym symbol;
    const char *name = NULL;
    size_t count = 0;
    for (size_t i = 0; i < all.count && gelf_getsym(all.data, (int)i, &symbol); i++) {
        if (GELF_ST_TYPE(symbol.st_info) == STT_TLS && symbol.st_size) {
            name = elf_strptr(in->file.elf, all.names, symbol.st_name);
            count++;
        }
    }
    return name && count == 1 ? plain_name(in, name) : NULL;
}

static bool holds_atomic(Dwarf_Die type, uint64_t offset, unsigned depth)
{
    int tag = dwarf_tag(&type);
    const char *name = dwarf_diename(&type);
    Dwarf_Die inner;
    Dwarf_Word size;
    if (tag == DW_TAG_atomic_type ||
        (name && (strncmp(name, "atomic<", 7) == 0 || strncmp(name, "__atomic_", 9) == 0)))
        return true;
    if (!depth || tag == DW_TAG_pointer_type || tag == DW_TAG_reference_type)
        return false;
    if (type_of(&type, &inner))
        return dwarf_aggregate_size(&inner, &size) == 0 && size &&
               holds_atomic(inner, offset % size, depth - 1);
    Dwarf_Die member;
    for (int done = dwarf_child(&type, &member); !done; done = dwarf_siblingof(&member, &member)) {
        Dwarf_Word start = number_of(&member, DW_AT_data_member_location);
        if (dwarf_hasattr(&member, DW_AT_data_member_location) && type_of(&member, &inner) &&
            dwarf_aggregate_size(&inner, &size) == 0 && offset - start < size &&
            holds_atomic(inner, offset - start, depth - 1))
            return true;
    }
    return false;
}

bool symbols_atomic_data(symbols *in, uint64_t address)
{
    enum { DEEPEST_TYPE = 32 };
    const variable *declared = variable_at(in, address);
    if (declared)
        return holds_atomic(declared->type, address - declared->start, DEEPEST_TYPE);
    const char *name = symbol_at(in, address);
    return name && strncmp(name, "_ZGV", 4) == 0;
}

bool symbols_atomic_code(symbols *in, uint64_t pc)
{
    Dwarf_Die unit;
    unsigned line;
    const char *file = file_at(in, pc, &unit, &line);
    return file && is_system_file(file) && strstr(basename(file), "atomic");
}

bool symbols_of_streams(symbols *in, uint64_t address)
{
    static const char *const prefixes[] = {
        "_ZNKSt5ctype", "_ZNSt6locale", "_ZNKSt6locale",           "_ZSt4cout",
        "_ZSt4cerr",    "_ZSt4clog",    "_ZN12_GLOBAL__N_17ctype_"};
    const char *name = symbol_at(in, address);
    for (size_t i = 0; name && i < COUNT(prefixes); i++)
        if (strncmp(name, prefixes[i], strlen(prefixes[i])) == 0)
            return true;
    return false;
}

bool symbols_plain_code(symbols *in, uint64_t pc)
{
    Dwarf_Die unit;
    Dwarf_Files *files;
    Dwarf_Attribute folder;
    size_t count;
    if (!unit_at(in, pc, &unit) || dwarf_getsrcfiles(&unit, &files, &count) != 0)
        return false;
    if (in->judged_unit != dwarf_dieoffset(&unit)) {
        const char **names = pool_array(in->memory, count + 1, sizeof *names);
        for (size_t i = 0; i < count; i++)
            names[i] = dwarf_filesrc(files, i, NULL, NULL);
        in->judged_unit = dwarf_dieoffset(&unit);
        in->unit_is_plain =
            sources_are_plain(dwarf_formstring(dwarf_attr(&unit, DW_AT_comp_dir, &folder)), names);
    }
    return in->unit_is_plain;
}
