/* Unsafe: it visits a directory and comes back, but all threads have the one working directory. */
#include <rxpa/crexxpa.h>

#include <fcntl.h>
#include <unistd.h>

RXPA_PLUGIN_PROCESS_REENTRANT

PROCEDURE(exists)
{
    int home = open(".", O_PATH);
    if (chdir("/usr") == 0)
        RETURNINT(access(GETINT(ARG0) & 1 ? "lib" : "bin", F_OK) == 0);
    int lost = fchdir(home);
    close(home);
    if (lost)
        RETURNSIGNAL(SIGNAL_FAILURE, "cannot go back")
}

LOADFUNCS
ADDPROC(exists, "directory.exists", "b", ".boolean", "library=.int");
ENDLOADFUNCS
