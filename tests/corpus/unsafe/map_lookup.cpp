/* Unsafe: what reads like a lookup inserts into a shared std::map when the key is absent. */
#include <rxpa/crexxpa.h>

#include <map>

RXPA_PLUGIN_PROCESS_REENTRANT

static std::map<rxinteger, rxinteger> ports = {{1, 80}, {2, 443}};

PROCEDURE(port)
{
    RETURNINT(ports[GETINT(ARG0)]);
}

LOADFUNCS
ADDPROC(port, "map_lookup.port", "b", ".int", "service=.int");
ENDLOADFUNCS
