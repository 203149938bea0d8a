#include "stress/check/runner/cast.h"

#include "runtime/names.h"
#include "runtime/rxpa/registrar.h"

static lw_names cast; /* empty for all */

bool cast_only(const script *lines)
{
    for (size_t i = 0; i < lines->count; i++) {
        const char *name = lines->lines[i].call.items[0];
        if (!lw_names_contain(&cast, name) && !lw_names_add(&cast, name, NULL))
            return false;
    }
    return true;
}

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's names
__typeof__(lw_rxpa_add_procedure) __real_lw_rxpa_add_procedure, __wrap_lw_rxpa_add_procedure;

void __wrap_lw_rxpa_add_procedure(rxpa_libfunc function, const char *name, const char *option,
                                  const char *returns, const char *arguments)
{
    if (cast.count == 0 || (name && lw_names_search(&cast, name, &(lw_match){0})))
        __real_lw_rxpa_add_procedure(function, name, option, returns, arguments);
}
// NOLINTEND(bugprone-reserved-identifier)
