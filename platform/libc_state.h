/* The C library's functions that change state of its own, by the state that they share. Each name
 * is followed by a blank. They are those that the manual calls MT-Unsafe, or that POSIX does not
 * require to be thread-safe. */
#ifndef LW_PLATFORM_LIBC_STATE_H
#define LW_PLATFORM_LIBC_STATE_H

#include "platform/letters.h"

#define LW_LIBC_TOKENS "strtok "
#define LW_LIBC_CALENDAR "localtime gmtime ctime asctime getdate "
#define LW_LIBC_RANDOM "rand srand random srandom initstate setstate "
#define LW_LIBC_RANDOM48 "drand48 lrand48 mrand48 srand48 seed48 lcong48 "
#define LW_LIBC_TABLE "hcreate hsearch hdestroy "
#define LW_LIBC_OPTIONS "getopt __posix_getopt getopt_long getopt_long_only "
#define LW_LIBC_USERS                                                                              \
    "getpwnam getpwuid getpwent setpwent endpwent getgrnam getgrgid getgrent setgrent endgrent "   \
    "getspnam getlogin "
#define LW_LIBC_HOSTS                                                                              \
    "gethostbyname gethostbyname2 gethostbyaddr gethostent getservbyname getservbyport "           \
    "getservent getprotobyname getprotobynumber getprotoent getnetbyname getnetbyaddr "
#define LW_LIBC_BUFFER                                                                             \
    "ecvt fcvt qecvt qfcvt l64a ttyname ptsname ether_ntoa ether_aton getmntent crypt "
#define LW_LIBC_SIGN "lgamma lgammaf lgammal gamma "
#define LW_LIBC_ENVIRONMENT "setenv putenv unsetenv clearenv "
#define LW_LIBC_LOCALE "setlocale "

/* These use libc's state only if they are given NULL, as their first, third or fourth argument. */
#define LW_LIBC_BUFFER_IF_FIRST "tmpnam ctermid cuserid "
#define LW_LIBC_SHIFT_IF_THIRD "mbrlen __mbrlen wcrtomb c16rtomb c32rtomb "
#define LW_LIBC_SHIFT_IF_FOURTH "mbrtowc mbrtoc16 mbrtoc32 mbsrtowcs wcsrtombs "

/* The rest, in no families, and the names that _FORTIFY_SOURCE gives to any of them. */
#define LW_LIBC_OTHERS                                                                             \
    "gammaf gammal lgammaf32 lgammaf32x lgammaf64 lgammaf64x lgammaf128 mblen mbtowc wctomb "      \
    "mbsnrtowcs wcsnrtombs __wctomb_chk __wcrtomb_chk __mbsrtowcs_chk __mbsnrtowcs_chk "           \
    "__wcsrtombs_chk __wcsnrtombs_chk getpwent_r getgrent_r fgetpwent fgetgrent getspent "         \
    "getspent_r fgetspent sgetspent getsgnam getsgent getusershell getpass gethostent_r "          \
    "getnetent getnetgrent getnetgrent_r innetgr getrpcent getrpcbyname getrpcbynumber "           \
    "getaliasent getaliasbyname getfsent getfsfile getfsspec getttyent getttynam getutent "        \
    "getutid getutline pututline utmpname getutxent getutxid getutxline pututxline encrypt "       \
    "setkey re_comp re_exec re_set_syntax wordexp strfry fcloseall setlogmask sbrk "

/* Its variables that a program changes, or reads after such a function. */
#define LW_LIBC_VARIABLES "optind optarg opterr optopt signgam __signgam re_syntax_options "

#define LW_LIBC_STATE                                                                              \
    LW_LIBC_TOKENS LW_LIBC_CALENDAR LW_LIBC_RANDOM LW_LIBC_RANDOM48 LW_LIBC_TABLE LW_LIBC_OPTIONS  \
        LW_LIBC_USERS LW_LIBC_HOSTS LW_LIBC_BUFFER LW_LIBC_SIGN LW_LIBC_ENVIRONMENT LW_LIBC_LOCALE \
            LW_LIBC_BUFFER_IF_FIRST LW_LIBC_SHIFT_IF_THIRD LW_LIBC_SHIFT_IF_FOURTH LW_LIBC_OTHERS

#endif
