#include "runtime/private/private.h"

#include "platform/libc_state.h"
#include "runtime/loading/overrides.h"
#include "runtime/text.h"

#include <dlfcn.h>
#include <sys/auxv.h>

/* Imports that tie a copy to the process, so that it could not be unmapped with its VM. */
static const struct {
    const char *names;
    const char *consequence;
} ties[] = {
    {"pthread_key_create __pthread_key_create tss_create ",
     "a process has too few keys for one in each VM"},
    {"__cxa_thread_atexit __cxa_thread_atexit_impl ",
     "a copy could not be unmapped before every thread that used it had ended"},
    {"pthread_create thrd_create clone timer_create mq_notify GOMP_parallel __kmpc_fork_call "
     "_ZNSt6thread15_M_start_threadESt10unique_ptrINS_6_StateESt14default_deleteIS1_EEPFvvE ",
     "its threads could outlive their copy"},
    {"signal __sysv_signal sysv_signal bsd_signal ssignal sigaction sigset ",
     "a signal has one handler in a process"},
    {"putenv on_exit openlog initstate setstate register_printf_specifier "
     "_ZSt15set_new_handlerPFvvE _ZSt13set_terminatePFvvE "
     "_ZNSt3pmr20set_default_resourceEPNS_15memory_resourceE ",
     "the process would keep a pointer into a copy"},
};

static const char process_state[] =
    "chdir fchdir chroot umask freopen freopen64 alarm setitimer textdomain dlopen dlmopen dlsym "
    "dlvsym _ZNSt6locale6globalERKS_ _ZNSt3__16locale6globalERKS0_ ";

/* Libraries that are thread-safe, but for the functions above: each name as far as its ".so" or
 * "-". */
static const char runtimes[] = "libc libm libmvec libdl libpthread librt ld libgcc_s libatomic "
                               "libunwind libstdc++ libc++ libc++abi libasan libtsan libubsan "
                               "liblsan liblaneway ";

typedef struct survey {
    const char *path;
    lw_failure *failure;
    const char *verb;   /* "uses" or "calls" */
    const char *shared; /* the first thing found; or NULL */
} survey;

static lw_status refuse(const survey *found, const char *cause)
{
    return lw_fail(found->failure, LW_NOT_PRIVATE, "%s cannot be private: %s", found->path, cause);
}

static void note_shared(survey *found, const char *verb, const char *name)
{
    if (!found->shared) {
        found->verb = verb;
        found->shared = name;
    }
}

static bool is_runtime(const char *library)
{
    char stem[16] = "";
    size_t length = strcspn(library, ".-");
    if (length < sizeof stem)
        memcpy(stem, library, length);
    bool is_loader = strncmp(library, "ld-", 3) == 0;
    return lw_is_among(stem, runtimes) && (is_loader || strncmp(library + length, ".so", 3) == 0);
}

static bool has_thread_locals(const lw_elf *file)
{
    for (size_t i = 0; i < file->segment_count; i++)
        if (file->segments[i].p_type == PT_TLS)
            return true;
    return false;
}

static lw_status survey_entries(survey *found, const lw_elf *file)
{
    lw_elf_table table = lw_elf_table_of(file, SHT_DYNAMIC);
    const Elf64_Dyn *entries = table.items;
    for (size_t i = 0; i < table.count; i++) {
        Elf64_Xword value = entries[i].d_un.d_val;
        if (entries[i].d_tag == DT_FLAGS_1 && (value & DF_1_NODELETE))
            return refuse(found, "it asks never to be unmapped (-z nodelete)");
        if (entries[i].d_tag == DT_FLAGS && (value & DF_STATIC_TLS) && has_thread_locals(file))
            return refuse(found, "it has initial-exec thread-local storage, and a process has too "
                                 "little of that for each VM");
        const char *library = entries[i].d_tag == DT_NEEDED ? lw_elf_text(&table, value) : NULL;
        if (library && strchr(library, '$'))
            return refuse(found,
                          "it names a library by a path from its own, which a copy does not have");
        if (library && !is_runtime(library))
            note_shared(found, "uses", library);
    }
    return LW_OK;
}

static const void *base_of(uintptr_t address)
{
    Dl_info object;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel gives the program's as an integer
    return dladdr((const void *)address, &object) ? object.dli_fbase : NULL;
}

/* A plugin may use a library that it does not name, if the process has it. What the program or
 * Laneway itself exports is the host's affair. */
static void survey_unversioned(survey *found, const char *name)
{
    const void *address = dlsym(RTLD_DEFAULT, name);
    Dl_info owner;
    if (address && dladdr(address, &owner) && !is_runtime(lw_file_name(owner.dli_fname)) &&
        owner.dli_fbase != base_of(getauxval(AT_PHDR)) &&
        owner.dli_fbase != base_of((uintptr_t)ties))
        note_shared(found, "uses", lw_file_name(owner.dli_fname));
}

static lw_status survey_imports(survey *found, const lw_elf *file)
{
    lw_elf_table table = lw_elf_table_of(file, SHT_DYNSYM);
    const Elf64_Sym *symbols = table.items;
    for (size_t i = 0; i < table.count; i++) {
        if (symbols[i].st_shndx != SHN_UNDEF)
            continue;
        const char *name = lw_elf_text(&table, symbols[i].st_name);
        /* An older libstdc++ refers weakly to pthread_key_create, to see if there are threads. */
        bool needed = ELF64_ST_BIND(symbols[i].st_info) != STB_WEAK;
        for (size_t tie = 0; needed && tie < sizeof ties / sizeof *ties; tie++)
            if (lw_is_among(name, ties[tie].names))
                return lw_fail(found->failure, LW_NOT_PRIVATE,
                               "%s cannot be private: it calls %s, and %s", found->path, name,
                               ties[tie].consequence);
        if (strcmp(name, "dlopen") == 0 && lw_private_needs_origin(file))
            return refuse(found, "it opens libraries from its own folder ($ORIGIN), which a copy "
                                 "does not have");
        if (lw_is_among(name, LW_LIBC_STATE) || lw_is_among(name, process_state))
            note_shared(found, "calls", name);
        else if (lw_is_among(name, LW_LIBC_VARIABLES))
            note_shared(found, "uses", name);
        else if (needed && !found->shared && !lw_elf_has_version(file, i))
            survey_unversioned(found, name);
    }
    return LW_OK;
}

lw_status lw_private_survey(const lw_elf *file, const char *path, char **sharing,
                            lw_failure *failure)
{
    survey found = {path, .failure = failure};
    *sharing = NULL;
#ifndef __GLIBC__
    return refuse(&found, "this C library never unmaps code, so no copy would be reclaimed");
#endif
    if (!file->bytes)
        return refuse(&found, "it is linked into the program");
    if (!lw_elf_table_of(file, SHT_DYNAMIC).count || !lw_elf_table_of(file, SHT_DYNSYM).count)
        return refuse(&found, "it has no section headers, so what it shares cannot be seen");
    lw_status status = survey_entries(&found, file);
    if (status == LW_OK)
        status = survey_imports(&found, file);
    if (status != LW_OK || !found.shared)
        return status;
    *sharing = lw_format("private, but kept on the lane: it %s %s, which its copies share",
                         found.verb, found.shared);
    return *sharing ? LW_OK : lw_fail_plainly(failure, LW_NO_MEMORY, path);
}
