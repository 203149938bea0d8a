/* Safe: regexec changes the compiled pattern's heap, but under a lock inside libc. */
#include <rxpa/crexxpa.h>

#include <regex.h>

RXPA_PLUGIN_PROCESS_REENTRANT

static regex_t number;

PROCEDURE(is_number)
{
    RETURNINT(regexec(&number, GETSTRING(ARG0), 0, NULL, 0) == 0);
}

LOADFUNCS
regcomp(&number, "^-?[0-9]+$", REG_EXTENDED | REG_NOSUB);
ADDPROC(is_number, "shared_pattern.is_number", "b", ".boolean", "text=.string");
ENDLOADFUNCS
