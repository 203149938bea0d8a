#include "runtime/native/types.h"

#include <grp.h>
#include <netinet/in.h>
#include <nl_types.h>
#include <pthread.h>
#include <pwd.h>
#include <signal.h>
#include <stdint.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/types.h>
#include <sys/utsname.h>
#include <termios.h>
#include <time.h>
#include <wchar.h>
#include <wctype.h>

// clang-format off
#define IS_SIGNED(type) ((type)-1 < (type)1)
#define ALIAS(word, type) {#word, sizeof(type), LW_BASE_INTEGER, .is_signed = IS_SIGNED(type)}
#define INTEGER(type) ALIAS(type, type)
#define LENGTH(type) {#type, sizeof(type), LW_BASE_INTEGER, IS_SIGNED(type), .is_length = true}
#define WIDTH(bits) \
    INTEGER(int##bits##_t), INTEGER(int_least##bits##_t), INTEGER(int_fast##bits##_t), \
    INTEGER(uint##bits##_t), INTEGER(uint_least##bits##_t), INTEGER(uint_fast##bits##_t), \
    ALIAS(u_int##bits##_t, uint##bits##_t)
#define OTHER(word, kind, ...) {.base = LW_BASE_##kind, .name = #word, __VA_ARGS__}
#define STRUCT(tag, plain) OTHER(tag, STRUCT, .size = sizeof(struct tag), .is_plain = (plain))

static const lw_ctype TYPEDEFS[] = {
    LENGTH(size_t), LENGTH(ssize_t), LENGTH(socklen_t), WIDTH(8), WIDTH(16), WIDTH(32), WIDTH(64),
    INTEGER(intptr_t), INTEGER(uintptr_t), INTEGER(ptrdiff_t), INTEGER(intmax_t),
    INTEGER(uintmax_t), INTEGER(wchar_t), INTEGER(wint_t), INTEGER(wctype_t), INTEGER(off_t),
    INTEGER(time_t), INTEGER(clock_t), INTEGER(clockid_t), INTEGER(useconds_t),
    INTEGER(suseconds_t), INTEGER(pid_t), INTEGER(uid_t), INTEGER(gid_t), INTEGER(id_t),
    INTEGER(mode_t), INTEGER(dev_t), INTEGER(ino_t), INTEGER(nlink_t), INTEGER(blksize_t),
    INTEGER(blkcnt_t), INTEGER(key_t), INTEGER(rlim_t), INTEGER(speed_t), INTEGER(tcflag_t),
    INTEGER(in_addr_t), INTEGER(in_port_t), INTEGER(sa_family_t), INTEGER(sig_atomic_t),
    INTEGER(nl_item), INTEGER(pthread_key_t), ALIAS(pthread_t, uintptr_t),
    ALIAS(off64_t, int64_t), ALIAS(loff_t, int64_t), ALIAS(error_t, int), ALIAS(errno_t, int),
    ALIAS(char8_t, uint8_t), ALIAS(char16_t, uint16_t), ALIAS(char32_t, uint32_t),
    INTEGER(u_char), INTEGER(u_short), INTEGER(u_int), INTEGER(u_long),
    INTEGER(ushort), INTEGER(uint), INTEGER(ulong),
    OTHER(bool, BOOL, .size = 1), OTHER(_Bool, BOOL, .size = 1),
    OTHER(float_t, REAL, .size = sizeof(float)), OTHER(double_t, REAL, .size = sizeof(double)),
    OTHER(_Float32, REAL, .size = sizeof(float)), OTHER(_Float64, REAL, .size = sizeof(double)),
    OTHER(_Float32x, REAL, .size = sizeof(double)), OTHER(_Float64x, EXOTIC),
    OTHER(_Float16, EXOTIC), OTHER(timer_t, HANDLE, .pointers = 1),
    OTHER(FILE, HANDLE), OTHER(DIR, HANDLE), OTHER(locale_t, HANDLE, .pointers = 1),
    OTHER(iconv_t, HANDLE, .pointers = 1), OTHER(nl_catd, HANDLE, .pointers = 1),
    OTHER(mbstate_t, STRUCT, .size = sizeof(mbstate_t)),
    OTHER(sigset_t, STRUCT, .size = sizeof(sigset_t)),
    OTHER(div_t, STRUCT), OTHER(ldiv_t, STRUCT), OTHER(lldiv_t, STRUCT), OTHER(imaxdiv_t, STRUCT),
    OTHER(sighandler_t, FUNCTION, .pointers = 1), OTHER(compar_fn_t, FUNCTION, .pointers = 1),
    OTHER(va_list, EXOTIC), OTHER(gnuc_va_list, EXOTIC), OTHER(builtin_va_list, EXOTIC),
    /* zlib's and SQLite's */
    ALIAS(Byte, uint8_t), ALIAS(Bytef, uint8_t), ALIAS(uInt, unsigned), ALIAS(z_size_t, size_t),
    ALIAS(uLong, unsigned long), ALIAS(uLongf, unsigned long), ALIAS(z_off_t, off_t),
    ALIAS(z_off64_t, int64_t), ALIAS(z_crc_t, uint32_t),
    OTHER(voidp, VOID, .pointers = 1), OTHER(voidpc, VOID, .pointers = 1, .consts = 1),
    OTHER(gzFile, HANDLE, .pointers = 1), OTHER(z_streamp, STRUCT, .pointers = 1),
    ALIAS(sqlite3_int64, int64_t), ALIAS(sqlite3_uint64, uint64_t),
};

static const lw_ctype STRUCTS[] = {
    STRUCT(tm, true), STRUCT(timespec, true), STRUCT(timeval, true), STRUCT(timezone, true),
    STRUCT(stat, true), STRUCT(rlimit, true), STRUCT(rusage, true), STRUCT(utsname, true),
    STRUCT(termios, true), STRUCT(in_addr, true), STRUCT(in6_addr, true),
    STRUCT(passwd, false), STRUCT(group, false),
};
// clang-format on

static const lw_ctype *find(const lw_ctype *types, size_t count, const char *name)
{
    for (size_t i = 0; i < count; i++)
        if (*types[i].name == *name && strcmp(types[i].name, name) == 0)
            return &types[i];
    return NULL;
}

const lw_ctype *lw_usual_typedef(const char *name)
{
    /* glibc's headers have __uid_t for uid_t. */
    bool reserved = strncmp(name, "__", 2) == 0 && strchr(name + 2, '_');
    return find(TYPEDEFS, sizeof TYPEDEFS / sizeof *TYPEDEFS, reserved ? name + 2 : name);
}

const lw_ctype *lw_usual_struct(const char *tag)
{
    return find(STRUCTS, sizeof STRUCTS / sizeof *STRUCTS, tag);
}
