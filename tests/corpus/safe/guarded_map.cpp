/* Safe: a std::map, and the nodes that it keeps on the heap, change only under a lock_guard. */
#include <rxpa/crexxpa.h>

#include <map>
#include <mutex>

RXPA_PLUGIN_PROCESS_REENTRANT

static std::mutex lock;
static std::map<rxinteger, rxinteger> seen;

PROCEDURE(count)
{
    std::lock_guard<std::mutex> guard(lock);
    RETURNINT(++seen[GETINT(ARG0)]);
}

LOADFUNCS
ADDPROC(count, "guarded_map.count", "b", ".int", "key=.int");
ENDLOADFUNCS
