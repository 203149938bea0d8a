/* Safe: copies of a shared_ptr to a constant change only its atomic count. */
#include <rxpa/crexxpa.h>

#include <memory>

RXPA_PLUGIN_PROCESS_REENTRANT

static const auto standard = std::make_shared<const rxinteger>(12);

PROCEDURE(larger)
{
    std::shared_ptr<const rxinteger> size;
    size = standard;
    RETURNINT(GETINT(ARG0) > *size);
}

LOADFUNCS
ADDPROC(larger, "shared_pointer.larger", "b", ".boolean", "size=.int");
ENDLOADFUNCS
