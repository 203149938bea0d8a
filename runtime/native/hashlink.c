/* For each native, a library exports `void *hlp_NAME(const char **signature)`, which gives the
 * function. A signature is P, a letter for each parameter, an underscore and one for the result. */
#include "runtime/native/open.h"

#include "platform/memory.h"
#include "runtime/native/binding.h"
#include "runtime/text.h"

#include <dlfcn.h>
#include <stdio.h>

#define PREFIX "hlp_"

// clang-format off
#define NUMBER(name, type, bytes, sign) \
    {.c = {name, "", LW_C_NUMBER, bytes, sign, .is_const = true}, .kind = LW_KIND_##type}

static const struct letter {
    char letter;
    lw_passing passing;
} LETTERS[] = {
    {'v', NUMBER("void", VOID, 1, false)},
    {'c', NUMBER("uint8_t", INT, 1, false)},
    {'s', NUMBER("uint16_t", INT, 2, false)},
    {'i', NUMBER("int", INT, 4, true)},
    {'l', NUMBER("int64_t", INT, 8, true)},
    {'g', NUMBER("int64_t", INT, 8, true)},
    {'f', NUMBER("float", FLOAT, 4, false)},
    {'d', NUMBER("double", FLOAT, 8, false)},
    {'b', NUMBER("bool", BOOLEAN, 1, false)},
    {'B', {.c = {"vbyte *", "", LW_C_BYTES, .width = 1}, .kind = LW_KIND_BINARY}},
};
// clang-format on

static const char *const MANAGED[UCHAR_MAX + 1] = {
    ['D'] = "a dynamic value", ['P'] = "a closure",        ['O'] = "an object or a string",
    ['A'] = "an array",        ['T'] = "a type",           ['R'] = "a reference",
    ['X'] = "an abstract",     ['N'] = "a nullable value", ['S'] = "a struct"};

static bool read_letter(lw_plan *plan, char letter, const char *place, lw_passing *passing)
{
    for (size_t i = 0; i < sizeof LETTERS / sizeof *LETTERS; i++) {
        if (LETTERS[i].letter == letter) {
            *passing = LETTERS[i].passing;
            passing->name = "";
            return true;
        }
    }
    const char *managed = MANAGED[(unsigned char)letter];
    if (managed)
        snprintf(plan->obstacle, sizeof plan->obstacle,
                 "%s is %s (%c), which is not supported: it needs HashLink's runtime", place,
                 managed, letter);
    return false;
}

/* Nothing gives the length of bytes, but an int that follows them often is it. Of two that it
 * follows, either may be the output, of another size. */
static void guess_lengths(lw_plan *plan)
{
    unsigned next_int = 0;
    lw_passing *later = NULL;
    for (size_t i = plan->count; i-- > 0;) {
        lw_passing *each = &plan->parameters[i];
        if (each->kind == LW_KIND_INT && each->c.width >= sizeof(int))
            next_int = 1U << i;
        if (each->c.form == LW_C_BYTES && next_int) {
            each->c.sizing = LW_C_MAYBE_SIZED;
            each->c.count = 1;
            each->c.lengths = next_int;
            if (later && later->c.lengths == next_int)
                each->may_outgrow = later->may_outgrow = true;
            later = each;
        }
    }
}

static bool read_signature(lw_plan *plan, const char *at)
{
    if (*at++ != 'P')
        return false;
    for (at += strncmp(at, "v_", 2) == 0; *at != '_'; at++, plan->count++) {
        char place[32];
        snprintf(place, sizeof place, "parameter %zu", plan->count + 1);
        if (plan->count == LW_MAX_C_PARAMETERS || *at == 'v' ||
            !read_letter(plan, *at, place, &plan->parameters[plan->count]))
            return false;
    }
    if (!read_letter(plan, at[1], "its result", &plan->result) || at[2])
        return false;
    guess_lengths(plan);
    if (plan->result.c.form == LW_C_BYTES) {
        plan->result.c.form = LW_C_POINTER;
        plan->result.kind = LW_KIND_OBJECT;
    }
    return true;
}

/* The function's own name, `library_native`, has the library's; else the file's name does. */
static char *name_native(const char *path, const char *native, const void *function)
{
    const char *library = lw_file_name(path);
    size_t length = strcspn(library, ".");
    Dl_info own;
    const char *symbol = dladdr(function, &own) && own.dli_saddr == function ? own.dli_sname : NULL;
    size_t split =
        symbol && strlen(symbol) > strlen(native) + 1 ? strlen(symbol) - strlen(native) : 0;
    if (split && symbol[split - 1] == '_' && strcmp(symbol + split, native) == 0) {
        library = symbol;
        length = split - 1;
    } else if (strncmp(native, library, length) == 0 && native[length] == '_') {
        native += length + 1;
    }
    return lw_format("%.*s.%s", (int)length, library, native);
}

static bool add_native(lw_image *image, const char *native, void *(*describe)(const char **))
{
    const char *signature = NULL;
    void *function = describe(&signature);
    char *name = name_native(image->info.path, native, function);
    if (!name)
        return false;
    lw_plan plan = {.name = name, .prototype = signature ? signature : ""};
    if (!read_signature(&plan, plan.prototype) && !*plan.obstacle)
        snprintf(plan.obstacle, sizeof plan.obstacle,
                 "its signature, \"%.100s\", is not understood", plan.prototype);
    if (!function)
        snprintf(plan.obstacle, sizeof plan.obstacle, "the library gives no function for it");
    bool added = lw_names_contain(&image->names, name) ||
                 lw_binding_add(image, &plan, function, "a HashLink library claims nothing");
    lw_free(name);
    return added;
}

/* The name of the next export that describes a native, from `position` on; or NULL. */
static const char *next_export(const lw_elf *file, size_t *position)
{
    lw_elf_table table = lw_elf_table_of(file, SHT_DYNSYM);
    while (*position < table.count) {
        const Elf64_Sym *symbol = (const Elf64_Sym *)table.items + (*position)++;
        const char *name = lw_elf_text(&table, symbol->st_name);
        if (symbol->st_shndx != SHN_UNDEF && ELF64_ST_TYPE(symbol->st_info) == STT_FUNC &&
            strncmp(name, PREFIX, strlen(PREFIX)) == 0)
            return name;
    }
    return NULL;
}

bool lw_has_hashlink_natives(const lw_elf *file)
{
    size_t position = 0;
    return next_export(file, &position);
}

static lw_status vet(const lw_source *source, const lw_elf *file, lw_failure *failure)
{
    (void)file;
    return lw_binding_vet(source->path, failure);
}

static lw_status read_library(lw_image *image, const lw_source *source, const lw_elf *file,
                              lw_failure *failure)
{
    (void)source;
    size_t position = 0;
    for (const char *name; (name = next_export(file, &position));) {
        void *(*describe)(const char **) = lw_object_export(&image->object, name);
        if (describe && !add_native(image, name + strlen(PREFIX), describe))
            return lw_fail_plainly(failure, LW_NO_MEMORY, image->info.path);
    }
    return LW_OK;
}

const lw_abi lw_hashlink_abi = {
    .vet = vet, .opens_on_lane = lw_native_opens_on_lane, .read = read_library};
