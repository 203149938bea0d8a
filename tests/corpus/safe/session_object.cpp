/* Safe: the session is a C++ object, made by the factory that takes the host's services. */
#include "tests/corpus/hooks.h"

#include <rxpa/crexxpa.h>

#include <vector>

using Stack = std::vector<rxinteger>;

static void *create()
{
    return new Stack;
}

static void *create_with_host(const rxpa_host_services_v1 *host)
{
    return host->abi_version == 1 ? create() : nullptr;
}

static void destroy(void *session)
{
    delete static_cast<Stack *>(session);
}

RXPA_PLUGIN_SESSION_WITH_HOST(create, destroy, enter, leave, session_affine, create_with_host)

PROCEDURE(push)
{
    Stack &stack = *static_cast<Stack *>(current);
    stack.push_back(GETINT(ARG0));
    RETURNINT(static_cast<rxinteger>(stack.size()));
}

LOADFUNCS
ADDPROC(push, "session_object.push", "b", ".int", "value=.int");
ENDLOADFUNCS
