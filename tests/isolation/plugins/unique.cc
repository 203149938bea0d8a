// g++ makes the static of an inline function unique in the process, whatever loads it.
#include <rxpa/crexxpa.h>

__attribute__((visibility("default"))) inline rxinteger &counter()
{
    static rxinteger count;
    return count;
}

PROCEDURE(next)
{
    RETURNINT(++counter());
}

LOADFUNCS
ADDPROC(next, "unique.next", "b", ".int", "");
ENDLOADFUNCS
