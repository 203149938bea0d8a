/* Unsafe: getopt parses through libc's optind and optarg. */
#include <rxpa/crexxpa.h>

#include <unistd.h>

RXPA_PLUGIN_PROCESS_REENTRANT

PROCEDURE(value)
{
    char *words[] = {"plugin", "-v", GETSTRING(ARG0), NULL};
    optind = 1;
    RETURNSTR(getopt(3, words, "v:") == 'v' ? optarg : "");
}

LOADFUNCS
ADDPROC(value, "option_parser.value", "b", ".string", "text=.string");
ENDLOADFUNCS
