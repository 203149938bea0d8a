/* Unsafe: it reads the process's umask by setting it and setting it back. */
#include <rxpa/crexxpa.h>

#include <sys/stat.h>

RXPA_PLUGIN_PROCESS_REENTRANT

PROCEDURE(mode)
{
    mode_t mask = umask(0777);
    umask(mask);
    RETURNINT(0666 & ~mask);
}

LOADFUNCS
ADDPROC(mode, "file_mask.mode", "b", ".int", "");
ENDLOADFUNCS
