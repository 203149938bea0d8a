#include "stress/check/functions.h"

#include "platform/libc_state.h"

/* Semaphores, spin locks and the like need no entry: the recorder sees their atomics. */
static const struct {
    known_function is;
    const char *names;
} families[] = {
    {{ROLE_CHANGES, STATE_TOKENS, 0}, LW_LIBC_TOKENS},
    {{ROLE_CHANGES, STATE_CALENDAR, 0}, LW_LIBC_CALENDAR},
    {{ROLE_CHANGES, STATE_RANDOM, 0}, LW_LIBC_RANDOM},
    {{ROLE_CHANGES, STATE_RANDOM48, 0}, LW_LIBC_RANDOM48},
    {{ROLE_CHANGES, STATE_TABLE, 0}, LW_LIBC_TABLE},
    {{ROLE_CHANGES, STATE_OPTIONS, 0}, LW_LIBC_OPTIONS},
    {{ROLE_CHANGES, STATE_USERS, 0}, LW_LIBC_USERS},
    {{ROLE_CHANGES, STATE_HOSTS, 0}, LW_LIBC_HOSTS},
    {{ROLE_CHANGES, STATE_BUFFER, 0}, LW_LIBC_BUFFER},
    {{ROLE_CHANGES, STATE_SIGN, 0}, LW_LIBC_SIGN},
    {{ROLE_FILLS, STATE_BUFFER, 0}, LW_LIBC_BUFFER_IF_FIRST},
    {{ROLE_FILLS, STATE_SHIFT, 2}, LW_LIBC_SHIFT_IF_THIRD},
    {{ROLE_FILLS, STATE_SHIFT, 3}, LW_LIBC_SHIFT_IF_FOURTH},
    {{ROLE_CHANGES, STATE_ENVIRONMENT, 0}, LW_LIBC_ENVIRONMENT},
    {{ROLE_USES, STATE_ENVIRONMENT, 0},
     "getenv secure_getenv tzset mktime timelocal localtime_r ctime_r "},
    {{ROLE_SETS, STATE_LOCALE, 0}, LW_LIBC_LOCALE},
    {{ROLE_USES, STATE_LOCALE, 0},
     "localeconv nl_langinfo strcoll strxfrm strftime strtod strtof atof mbstowcs wcstombs "
     "mblen mbtowc wctomb towupper towlower "},
    {{ROLE_COPIES, 0, 0}, "memcpy memmove mempcpy __memcpy_chk __memmove_chk "},
    {{ROLE_GIVES, 0, 0},
     "strdup __strdup strndup wcsdup asprintf vasprintf __asprintf_chk __vasprintf_chk getline "
     "getdelim __getdelim realpath reallocarray tsearch "},
    {{ROLE_FLAG, 0, 0}, "pthread_once call_once __cxa_guard_acquire "},
    {{ROLE_STEPS, 0, 0}, "iconv "},
    {{ROLE_LOADS, 0, 0}, "dlopen "},
    {{ROLE_CLOCK, 0, 0}, "time gettimeofday clock_gettime timespec_get "},
    {{ROLE_LOCKS, 0, 0},
     "pthread_mutex_lock pthread_mutex_trylock pthread_mutex_timedlock pthread_mutex_clocklock "
     "pthread_rwlock_wrlock pthread_rwlock_trywrlock pthread_rwlock_timedwrlock "
     "pthread_rwlock_clockwrlock mtx_lock mtx_trylock mtx_timedlock "},
    {{ROLE_LOCKS_SHARED, 0, 0},
     "pthread_rwlock_rdlock pthread_rwlock_tryrdlock pthread_rwlock_timedrdlock "
     "pthread_rwlock_clockrdlock "},
    {{ROLE_UNLOCKS, 0, 0}, "pthread_mutex_unlock pthread_rwlock_unlock mtx_unlock "},
    {{ROLE_WAITS, 0, 0},
     "pthread_cond_wait pthread_cond_timedwait pthread_cond_clockwait cnd_wait cnd_timedwait "},
    {{ROLE_WAKES, 0, 0}, "pthread_cond_signal pthread_cond_broadcast cnd_signal cnd_broadcast "},
    {{ROLE_MEETS, 0, 0}, "pthread_barrier_wait flockfile ftrylockfile funlockfile "},
    {{ROLE_JOINS, 0, 0}, "pthread_join pthread_timedjoin_np thrd_join "},
};

known_function function_named(const char *name)
{
    for (size_t i = 0; i < sizeof families / sizeof *families; i++)
        if (lw_is_among(name, families[i].names))
            return families[i].is;
    return (known_function){.role = ROLE_NONE};
}

bool is_labelled_unsafe(const char *name)
{
    return lw_is_among(name, LW_LIBC_STATE) && !lw_is_among(name, LW_LIBC_RANDOM "ctermid ");
}

bool is_runtime_library(const char *path)
{
    static const char *const names[] = {"libc.so",   "libm.so",      "libgcc_s.so", "libstdc++.so",
                                        "libc++.so", "libc++abi.so", "libunwind.so"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (strncmp(basename(path), names[i], strlen(names[i])) == 0)
            return true;
    return false;
}
