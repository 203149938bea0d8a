#include "stress/check/functions.h"

#include <string.h>

/* Hidden state is listed where the manual says MT-Unsafe or POSIX does not require thread safety.
 * Semaphores, spin locks and the like need no entry: the recorder sees their atomics. */
static const struct {
    known_function is;
    const char *names;
} families[] = {
    {{ROLE_CHANGES, STATE_TOKENS, 0}, "strtok "},
    {{ROLE_CHANGES, STATE_CALENDAR, 0}, "localtime gmtime ctime asctime getdate "},
    {{ROLE_CHANGES, STATE_RANDOM, 0}, "rand srand random srandom initstate setstate "},
    {{ROLE_CHANGES, STATE_RANDOM48, 0}, "drand48 lrand48 mrand48 srand48 seed48 lcong48 "},
    {{ROLE_CHANGES, STATE_TABLE, 0}, "hcreate hsearch hdestroy "},
    {{ROLE_CHANGES, STATE_OPTIONS, 0}, "getopt __posix_getopt getopt_long getopt_long_only "},
    {{ROLE_CHANGES, STATE_USERS, 0},
     "getpwnam getpwuid getpwent setpwent endpwent getgrnam getgrgid getgrent setgrent endgrent "
     "getspnam getlogin "},
    {{ROLE_CHANGES, STATE_HOSTS, 0},
     "gethostbyname gethostbyname2 gethostbyaddr gethostent getservbyname getservbyport "
     "getservent getprotobyname getprotobynumber getprotoent getnetbyname getnetbyaddr "},
    {{ROLE_CHANGES, STATE_BUFFER, 0},
     "ecvt fcvt qecvt qfcvt l64a ttyname ptsname ether_ntoa ether_aton getmntent crypt "},
    {{ROLE_CHANGES, STATE_SIGN, 0}, "lgamma lgammaf lgammal gamma "},
    {{ROLE_FILLS, STATE_BUFFER, 0}, "tmpnam ctermid cuserid "},
    {{ROLE_FILLS, STATE_SHIFT, 2}, "mbrlen __mbrlen wcrtomb c16rtomb c32rtomb "},
    {{ROLE_FILLS, STATE_SHIFT, 3}, "mbrtowc mbrtoc16 mbrtoc32 mbsrtowcs wcsrtombs "},
    {{ROLE_CHANGES, STATE_ENVIRONMENT, 0}, "setenv putenv unsetenv clearenv "},
    {{ROLE_USES, STATE_ENVIRONMENT, 0},
     "getenv secure_getenv tzset mktime timelocal localtime_r ctime_r "},
    {{ROLE_SETS, STATE_LOCALE, 0}, "setlocale "},
    {{ROLE_USES, STATE_LOCALE, 0},
     "localeconv nl_langinfo strcoll strxfrm strftime strtod strtof atof mbstowcs wcstombs "
     "mblen mbtowc wctomb towupper towlower "},
    {{ROLE_COPIES, 0, 0}, "memcpy memmove mempcpy __memcpy_chk __memmove_chk "},
    {{ROLE_GIVES, 0, 0},
     "strdup __strdup strndup wcsdup asprintf vasprintf __asprintf_chk __vasprintf_chk getline "
     "getdelim __getdelim realpath reallocarray tsearch "},
    {{ROLE_FLAG, 0, 0}, "pthread_once call_once __cxa_guard_acquire "},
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

static bool lists(const char *names, const char *name, size_t length)
{
    for (const char *at = names; length && (at = strstr(at, name)); at += length)
        if ((at == names || at[-1] == ' ') && at[length] == ' ')
            return true;
    return false;
}

known_function function_named(const char *name)
{
    size_t length = strlen(name);
    for (size_t i = 0; i < sizeof families / sizeof *families; i++)
        if (lists(families[i].names, name, length))
            return families[i].is;
    return (known_function){.role = ROLE_NONE};
}
