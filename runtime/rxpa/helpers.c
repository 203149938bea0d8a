#include "runtime/rxpa/helpers.h"

#include "runtime/rxpa/open.h"
#include "runtime/rxpa/values.h"

static int is_initialized(void *value)
{
    return value != NULL;
}

/* Classes are declared for cRexx's compiler, and a say exit is for a VM that prints. A plugin may
 * register either, and Laneway keeps neither. */
static void ignore_type(const char *name, const char *option, const char *type)
{
    (void)name, (void)option, (void)type;
}

static void ignore_implements(const char *name, const char *interface_name)
{
    (void)name, (void)interface_name;
}

static void ignore_member(const char *owner, const char *kind, const char *member, const char *type,
                          const char *arguments)
{
    (void)owner, (void)kind, (void)member, (void)type, (void)arguments;
}

static void ignore_say_exit(void (*say)(const char *text, size_t length))
{
    (void)say;
}

static void ignore_reset(void)
{
}

const lw_tables lw_rxpa_own_tables = {
    .helpers.addfunc = lw_rxpa_add_procedure,
    .helpers.addclass = ignore_type,
    .helpers.addinterface = ignore_type,
    .helpers.addimplements = ignore_implements,
    .helpers.addmember = ignore_member,
    .helpers.getstring = lw_rxpa_get_string,
    .helpers.setstring = lw_rxpa_set_string,
    .helpers.setint = lw_rxpa_set_int,
    .helpers.getint = lw_rxpa_get_int,
    .helpers.setfloat = lw_rxpa_set_float,
    .helpers.getfloat = lw_rxpa_get_float,
    .helpers.setnativepayload = lw_rxpa_set_payload,
    .helpers.getnativepayload = lw_rxpa_get_payload,
    .helpers.getnumattrs = lw_rxpa_get_count,
    .helpers.setnumattrs = lw_rxpa_set_count,
    .helpers.getattr = lw_rxpa_get_child,
    .helpers.insertattr = lw_rxpa_insert_child,
    .helpers.removeattr = lw_rxpa_remove_child,
    .helpers.swapattrs = lw_rxpa_swap_children,
    .helpers.setsayexit = ignore_say_exit,
    .helpers.resetsayexit = ignore_reset,
    .helpers.isinitialized = is_initialized,
    .helpers.callmethod = lw_rxpa_call_method,
    .services.struct_size = sizeof(rxpa_host_services_v1),
    .services.abi_version = 1,
    .services.string_view = lw_rxpa_view_string,
    .services.string_set = lw_rxpa_set_counted_string,
};
