/* Safe: each thread reuses a string of its own, whose heap block outlives the call. */
#include <rxpa/crexxpa.h>

#include <string>

RXPA_PLUGIN_PROCESS_REENTRANT

PROCEDURE(bracket)
{
    thread_local std::string line;
    line.assign("a line of the form [").append(GETSTRING(ARG0)).append("]");
    RETURNSTR(line.c_str());
}

LOADFUNCS
ADDPROC(bracket, "thread_string.bracket", "b", ".string", "text=.string");
ENDLOADFUNCS
