#include "runtime/value.h"

#include "platform/memory.h"
#include "runtime/call.h"
#include "runtime/vm.h"

#include <string.h>

/* Text up to this long is copied when a value is moved, so that both sides keep their buffers. */
enum { COPIED_TEXT = 256 };

/* A buffer up to this size is kept however little of it is used. */
enum { KEPT_BUFFER = 65536 };

static const uint16_t ANY_TEXT = LW_HOLDS_TEXT | LW_HOLDS_BAD_TEXT;

lw_value *lw_value_create(lw_vm *vm)
{
    if (!vm)
        return NULL;
    lw_root *root = lw_allocate(sizeof *root);
    if (!root) {
        lw_fail_plainly(&vm->failure, LW_NO_MEMORY, "cannot create a value");
        return NULL;
    }
    *root = (lw_root){.value.is_root = true, .vm = vm, .older = vm->values};
    if (root->older)
        root->older->newer = root;
    vm->values = root;
    if (vm->released || vm->chores)
        lw_vm_collect(vm);
    return &root->value;
}

void lw_root_free(lw_root *root)
{
    *(root->newer ? &root->newer->older : &root->vm->values) = root->older;
    if (root->older)
        root->older->newer = root->newer;
    lw_calls_forget(&root->value);
    lw_value_empty(&root->value);
    lw_free(root);
}

void lw_value_destroy(lw_value *value)
{
    if (value && value->is_root)
        lw_root_free((lw_root *)value);
    lw_chores_settle();
}

lw_vm *lw_value_owner(const lw_value *value)
{
    while (value->parent)
        value = value->parent;
    const lw_proc *proc = lw_frame_proc(lw_top);
    return value->is_root ? ((const lw_root *)value)->vm : proc ? proc->vm : NULL;
}

lw_status lw_value_report(const lw_value *value, lw_status status)
{
    lw_vm *vm = status != LW_OK && value ? lw_value_owner(value) : NULL;
    return vm ? lw_fail_plainly(&vm->failure, status, "cannot change the value") : status;
}

/* The last act of setting a number or a string. */
static void drop_hooked_payload(lw_value *value)
{
    if (LW_UNLIKELY(value->holds & LW_HOLDS_HOOKS)) {
        lw_payload_drop(value);
        lw_chores_settle();
    }
}

void lw_value_set_int_dropping_hooks(lw_value *value, int64_t number)
{
    lw_payload_drop(value);
    value->integer = number;
    lw_chores_settle();
}

void lw_set_int(lw_value *value, int64_t number)
{
    lw_value_set_int(value, number);
}

int64_t lw_get_int(const lw_value *value)
{
    return value ? value->integer : 0;
}

void lw_set_float(lw_value *value, double number)
{
    if (!value)
        return;
    value->real = number;
    drop_hooked_payload(value);
}

double lw_get_float(const lw_value *value)
{
    return value ? value->real : 0;
}

_Static_assert(offsetof(lw_value, integer) == offsetof(lw_numbers, integer) &&
                   offsetof(lw_value, real) == offsetof(lw_numbers, real) &&
                   offsetof(lw_value, holds) == offsetof(lw_numbers, more),
               "a value starts with its numbers");

lw_numbers *lw_value_numbers(lw_value *value)
{
    return (lw_numbers *)value;
}

static size_t buffer_size(const lw_value *value)
{
    return value->heap_text ? value->heap_size : sizeof value->short_text;
}

static void note_text(lw_value *value, size_t length)
{
    value->length = (uint32_t)length;
    value->holds = (uint16_t)((value->holds & ~ANY_TEXT) | (length ? LW_HOLDS_TEXT : 0));
}

/* Gives the value a buffer that suits the text, which may be in the old one. */
static LW_NOINLINE lw_status store_text_anew(lw_value *value, const char *text, size_t length)
{
    if (length > LW_MAX_BYTES)
        return LW_SIZE_LIMIT;
    char *old = value->heap_text;
    char *buffer = value->short_text;
    if (length < sizeof value->short_text) {
        value->heap_text = NULL;
    } else {
        size_t size = length + (length < KEPT_BUFFER ? length / 2 : 0) + 1;
        buffer = lw_allocate(size);
        if (!buffer)
            return LW_NO_MEMORY;
        value->heap_text = buffer;
        value->heap_size = size;
    }
    memcpy(buffer, text, length);
    buffer[length] = '\0';
    note_text(value, length);
    lw_free(old);
    return LW_OK;
}

static bool buffer_suits(const lw_value *value, size_t length)
{
    size_t size = buffer_size(value);
    return length < size && (size <= KEPT_BUFFER || length >= size / 4);
}

LW_INLINE lw_status store_text(lw_value *value, const char *text, size_t length)
{
    if (LW_UNLIKELY(!buffer_suits(value, length)))
        return store_text_anew(value, text, length);
    char *buffer = value->heap_text ? value->heap_text : value->short_text;
    memmove(buffer, text, length);
    buffer[length] = '\0';
    note_text(value, length);
    return LW_OK;
}

lw_status lw_set_string_n(lw_value *value, const char *text, size_t length)
{
    if (!value || (!text && length))
        return lw_value_report(value, LW_INVALID);
    /* The payload goes last, since the text may be in it. */
    lw_status status = store_text(value, text ? text : "", length);
    if (LW_UNLIKELY(status != LW_OK))
        return lw_value_report(value, status);
    drop_hooked_payload(value);
    return LW_OK;
}

lw_status lw_set_string(lw_value *value, const char *text)
{
    return text ? lw_set_string_n(value, text, strlen(text)) : lw_value_report(value, LW_INVALID);
}

const char *lw_get_string(const lw_value *value)
{
    return value ? lw_value_text(value) : "";
}

size_t lw_get_string_length(const lw_value *value)
{
    return value ? value->length : 0;
}

static void drop_payload_and_members(lw_value *value)
{
    if (value->payload)
        lw_payload_drop(value);
    if (value->members)
        lw_members_drop(value);
}

void lw_value_reset(lw_value *value)
{
    drop_payload_and_members(value);
    if (value->length)
        store_text(value, "", 0);
    value->integer = 0;
    value->real = 0;
}

void lw_value_clear(lw_value *value)
{
    if (value)
        lw_value_reset(value);
    lw_chores_settle();
}

void lw_value_empty(lw_value *value)
{
    drop_payload_and_members(value);
    lw_free(value->heap_text);
    *value = (lw_value){0};
}

/* Cannot fail: text that cannot be copied is in a heap buffer, and that changes hands. */
static void move_text(lw_value *destination, lw_value *source)
{
    if (source->length <= COPIED_TEXT &&
        store_text(destination, lw_value_text(source), source->length) == LW_OK)
        return;
    lw_value old = *destination;
    destination->heap_text = source->heap_text;
    destination->heap_size = source->heap_size;
    note_text(destination, source->length);
    source->heap_text = old.heap_text;
    source->heap_size = old.heap_size;
}

lw_status lw_value_move(lw_value *destination, lw_value *source)
{
    if (LW_UNLIKELY(source->members && destination->parent)) {
        lw_status status = lw_members_check_move(destination, source);
        if (status != LW_OK)
            return status;
    }
    drop_payload_and_members(destination);
    destination->integer = source->integer;
    destination->real = source->real;
    destination->payload = source->payload;
    source->payload = NULL;
    if (source->members)
        lw_members_move(destination, source);
    move_text(destination, source);
    destination->holds = source->holds;
    source->holds = 0;
    store_text(source, "", 0);
    lw_value_blank(source);
    return LW_OK;
}

lw_status lw_value_duplicate(lw_value *blank, const lw_value *source)
{
    /* The payload goes first: its hook is given the whole value, and may write any of it. */
    lw_status status = source->payload ? lw_payload_copy(blank, source) : LW_OK;
    blank->integer = source->integer;
    blank->real = source->real;
    if (status == LW_OK)
        status = store_text(blank, lw_value_text(source), source->length);
    if (status == LW_OK && source->members)
        status = lw_members_copy(blank, source);
    return status;
}

lw_status lw_value_copy(lw_value *destination, const lw_value *source)
{
    if (!destination || !source)
        return lw_value_report(destination, LW_INVALID);
    if (destination == source)
        return LW_OK;
    lw_root copy = {.value.is_root = true, .vm = lw_value_owner(destination)};
    lw_status status = lw_value_duplicate(&copy.value, source);
    if (status == LW_OK)
        status = lw_value_move(destination, &copy.value);
    lw_value_empty(&copy.value);
    lw_value_report(destination, status);
    lw_chores_settle();
    return status;
}
