/* A plugin as built from a header whose helper table had SLOTS slots. Its procedure works only if
 * the table agrees with today's. */
#include <rxpa/abi.h>

#include <string.h>

// NOLINTBEGIN(bugprone-reserved-identifier)

__attribute__((used)) static struct {
    void (*addfunc)(rxpa_libfunc, const char *, const char *, const char *, const char *);
    void (*others[SLOTS - 1])(void);
} _rxpa_initctx;

static void count_slots(rxinteger argc, void **argv, void *result, void *signal)
{
    (void)argc, (void)argv, (void)signal;
    rxpa_helpers helpers = {0};
    memcpy(&helpers, &_rxpa_initctx,
           sizeof helpers < sizeof _rxpa_initctx ? sizeof helpers : sizeof _rxpa_initctx);
    helpers.setint(result, SLOTS);
}

__attribute__((visibility("default"))) void _initfuncs(const void *helpers);
void _initfuncs(const void *helpers)
{
    memcpy(&_rxpa_initctx, helpers, sizeof _rxpa_initctx);
    _rxpa_initctx.addfunc(count_slots, "table.slots", "b", ".int", "");
}

// NOLINTEND(bugprone-reserved-identifier)
