#include "runtime/rxpa/helpers.h"

#include "runtime/lookup.h"
#include "runtime/rxpa/registrar.h"
#include "runtime/rxpa/values.h"
#include "runtime/say.h"

static int is_initialized(void *value)
{
    return lw_is_initialized(value);
}

/* An interface has no objects of its own. */
static int set_object_type(void *value, const char *class_name)
{
    const lw_vm *vm = value && class_name ? lw_value_owner(value) : NULL;
    const lw_class_info *class = vm ? lw_declared_class(vm, class_name) : NULL;
    if (!class || class->is_interface)
        return -1;
    lw_status status = lw_set_class(value, class->name);
    lw_call_fault(status);
    return status == LW_OK ? 0 : -1;
}

const lw_tables lw_rxpa_own_tables = {
    .helpers.addfunc = lw_rxpa_add_procedure,
    .helpers.addclass = lw_rxpa_add_class,
    .helpers.addinterface = lw_rxpa_add_interface,
    .helpers.addimplements = lw_rxpa_add_implements,
    .helpers.addmember = lw_rxpa_add_member,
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
    .helpers.setsayexit = lw_rxpa_set_say_exit,
    .helpers.resetsayexit = lw_rxpa_reset_say_exit,
    .helpers.isinitialized = is_initialized,
    .helpers.callmethod = lw_rxpa_call_method,
    .services.struct_size = sizeof(rxpa_host_services_v1),
    .services.abi_version = 1,
    .services.string_view = lw_rxpa_view_string,
    .services.object_set_type = set_object_type,
    .services.string_set = lw_rxpa_set_counted_string,
};

/* The same by name, for plugins that are linked in. Laneway's own table is a constant here, so
 * these reach it with no jump through a pointer. */
#define HELPER(slot, ...)                                                                          \
    (LW_UNLIKELY(lw_rxpa_is_foreign()) ? lw_rxpa_hosts_tables.helpers.slot(__VA_ARGS__)            \
                                       : lw_rxpa_own_tables.helpers.slot(__VA_ARGS__))

char *rxpa_getstring(void *value)
{
    return HELPER(getstring, value);
}

void rxpa_setstring(void *value, const char *text)
{
    HELPER(setstring, value, text);
}

/* These two are so short that even a direct jump would show. */
LW_HOT void rxpa_setint(void *value, rxinteger number)
{
    if (LW_UNLIKELY(lw_rxpa_is_foreign()))
        lw_rxpa_hosts_tables.helpers.setint(value, number);
    else
        lw_value_set_int(value, number);
}

LW_HOT rxinteger rxpa_getint(void *value)
{
    if (LW_UNLIKELY(lw_rxpa_is_foreign()))
        return lw_rxpa_hosts_tables.helpers.getint(value);
    return LW_LIKELY(value) ? ((const lw_value *)value)->integer : 0;
}

void rxpa_setfloat(void *value, double number)
{
    HELPER(setfloat, value, number);
}

double rxpa_getfloat(void *value)
{
    return HELPER(getfloat, value);
}

int rxpa_setnativepayload(void *value, const void *bytes, size_t length,
                          const rxpa_native_payload_ops *ops, unsigned flags)
{
    return HELPER(setnativepayload, value, bytes, length, ops, flags);
}

void *rxpa_getnativepayload(void *value, size_t *length, const rxpa_native_payload_ops **ops,
                            unsigned *flags)
{
    return HELPER(getnativepayload, value, length, ops, flags);
}

rxinteger rxpa_getnumattrs(void *value)
{
    return HELPER(getnumattrs, value);
}

void rxpa_setnumattrs(void *value, rxinteger count)
{
    HELPER(setnumattrs, value, count);
}

void *rxpa_getattr(void *value, rxinteger index)
{
    return HELPER(getattr, value, index);
}

void *rxpa_insertattr(void *value, rxinteger index)
{
    return HELPER(insertattr, value, index);
}

void rxpa_removeattr(void *value, rxinteger index)
{
    HELPER(removeattr, value, index);
}

void rxpa_swapattrs(void *value, rxinteger first, rxinteger second)
{
    HELPER(swapattrs, value, first, second);
}

void rxpa_setsayexit(void (*say)(const char *text, size_t length))
{
    HELPER(setsayexit, say);
}

void rxpa_resetsayexit(void)
{
    HELPER(resetsayexit, );
}

int rxpa_isinitialized(void *value)
{
    return HELPER(isinitialized, value);
}

int rxpa_callmethod(void *receiver, const char *descriptor, rxinteger argc, void **argv,
                    void *result, void *signal)
{
    return HELPER(callmethod, receiver, descriptor, argc, argv, result, signal);
}
