/* Most helpers cannot report a failure, so one that fails makes its call fail on return. A negative
 * index becomes one that is out of range. */
#include "runtime/rxpa/helpers.h"

#include "runtime/call.h"
#include "runtime/rxpa/open.h"
#include "runtime/text.h"

#include <string.h>

static LW_HOT rxinteger get_int(void *handle)
{
    const lw_value *value = handle;
    return LW_LIKELY(value) ? value->integer : 0;
}

static LW_HOT void set_int(void *value, rxinteger number)
{
    lw_value_set_int(value, number);
}

static double get_float(void *value)
{
    return lw_get_float(value);
}

static void set_float(void *value, double number)
{
    lw_set_float(value, number);
}

/* A copy, because plugins write to it. A thread of the plugin's own is in no call, and so has
 * nowhere to keep a copy: it gets the text itself. */
static char *get_string(void *value)
{
    static LW_THREAD_LOCAL char nothing[1];
    nothing[0] = '\0';
    if (!value)
        return nothing;
    const char *text = lw_value_text(value);
    if (LW_UNLIKELY(lw_top->depth == 0))
        return (char *)text;
    size_t size = (size_t)((const lw_value *)value)->length + 1;
    char *copy = lw_frame_scratch(lw_top, size);
    if (LW_LIKELY(copy))
        return memcpy(copy, text, size);
    lw_call_fault(LW_NO_MEMORY);
    return nothing;
}

static LW_NOINLINE void store_string(lw_value *value, const char *text)
{
    size_t length = text ? strlen(text) : 0;
    bool valid = lw_is_utf8(text, length);
    lw_status status = lw_set_string_n(value, text, length);
    if (LW_UNLIKELY(status != LW_OK))
        lw_call_fault(status);
    else if (LW_UNLIKELY(!valid))
        lw_call_suspect(value);
}

/* Nearly every procedure ends by setting its blank signal to "". */
static LW_HOT void set_string(void *handle, const char *text)
{
    lw_value *value = handle;
    if (LW_LIKELY(value) && LW_UNLIKELY(!text || *text || value->holds))
        store_string(value, text);
}

static int set_payload(void *value, const void *bytes, size_t length,
                       const rxpa_native_payload_ops *ops, unsigned flags)
{
    lw_status status = lw_payload_set(value, bytes, length, (const lw_payload_hooks *)ops, flags);
    if (status == LW_NO_MEMORY)
        lw_call_fault(status);
    return status == LW_OK ? 0 : -1;
}

static void *get_payload(void *value, size_t *length, const rxpa_native_payload_ops **ops,
                         unsigned *flags)
{
    const lw_payload_hooks *hooks = NULL;
    void *bytes = lw_get_payload(value, length, &hooks);
    if (ops)
        *ops = (const rxpa_native_payload_ops *)hooks;
    if (flags)
        *flags = lw_payload_flags(value);
    return bytes;
}

static rxinteger get_count(void *value)
{
    return (rxinteger)lw_child_count(value);
}

static void set_count(void *value, rxinteger count)
{
    if (value)
        lw_call_fault(lw_set_child_count(value, (size_t)count));
}

static void *get_child(void *value, rxinteger index)
{
    lw_value *child = lw_child(value, (size_t)index);
    if (LW_UNLIKELY(!child) && (size_t)index < lw_child_count(value))
        lw_call_fault(LW_NO_MEMORY);
    return child;
}

static void *insert_child(void *value, rxinteger index)
{
    lw_value *child = NULL;
    lw_status status = lw_children_insert(value, (size_t)index, &child);
    if (status != LW_INVALID)
        lw_call_fault(status);
    return child;
}

static void remove_child(void *value, rxinteger index)
{
    lw_remove_child(value, (size_t)index);
}

static void swap_children(void *value, rxinteger first, rxinteger second)
{
    lw_swap_children(value, (size_t)first, (size_t)second);
}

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

static int view_string(void *value, const char **text, size_t *length)
{
    if (!value || !text || !length)
        return -1;
    *text = lw_get_string(value);
    *length = lw_get_string_length(value);
    return 0;
}

static int set_counted_string(void *value, const char *text, size_t length)
{
    bool valid = length <= LW_MAX_BYTES && (text || !length) && lw_is_utf8(text, length);
    return valid && lw_set_string_n(value, text, length) == LW_OK ? 0 : -1;
}

const lw_tables lw_rxpa_own_tables = {
    .helpers.addfunc = lw_rxpa_add_procedure,
    .helpers.addclass = ignore_type,
    .helpers.addinterface = ignore_type,
    .helpers.addimplements = ignore_implements,
    .helpers.addmember = ignore_member,
    .helpers.getstring = get_string,
    .helpers.setstring = set_string,
    .helpers.setint = set_int,
    .helpers.getint = get_int,
    .helpers.setfloat = set_float,
    .helpers.getfloat = get_float,
    .helpers.setnativepayload = set_payload,
    .helpers.getnativepayload = get_payload,
    .helpers.getnumattrs = get_count,
    .helpers.setnumattrs = set_count,
    .helpers.getattr = get_child,
    .helpers.insertattr = insert_child,
    .helpers.removeattr = remove_child,
    .helpers.swapattrs = swap_children,
    .helpers.setsayexit = ignore_say_exit,
    .helpers.resetsayexit = ignore_reset,
    .helpers.isinitialized = is_initialized,
    .helpers.callmethod = lw_rxpa_call_method,
    .services.struct_size = sizeof(rxpa_host_services_v1),
    .services.abi_version = 1,
    .services.string_view = view_string,
    .services.string_set = set_counted_string,
};
