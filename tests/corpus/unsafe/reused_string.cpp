/* Unsafe: a local static is constructed safely, and then changed by every call. */
#include <rxpa/crexxpa.h>

#include <string>

RXPA_PLUGIN_PROCESS_REENTRANT

PROCEDURE(bracket)
{
    static std::string line;
    line.assign("[").append(GETSTRING(ARG0)).append("]");
    RETURNSTR(line.c_str());
}

LOADFUNCS
ADDPROC(bracket, "reused_string.bracket", "b", ".string", "text=.string");
ENDLOADFUNCS
