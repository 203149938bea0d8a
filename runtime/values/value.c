#include "runtime/values/value.h"

#include "platform/memory.h"
#include "runtime/call.h"
#include "runtime/values/children.h"
#include "runtime/values/move.h"
#include "runtime/vm.h"

lw_value *lw_value_create(lw_vm *vm)
{
    if (!vm)
        return NULL;
    lw_root *root = lw_allocate(sizeof *root);
    if (!root) {
        lw_fail_plainly(&vm->failure, LW_NO_MEMORY, "cannot create a value");
        return NULL;
    }
    *root = (lw_root){.value.place = LW_IN_A_VM, .vm = vm, .older = vm->values};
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
    lw_calls_forget_root(&root->value);
    lw_value_empty(&root->value);
    lw_free(root);
}

void lw_value_destroy(lw_value *value)
{
    if (value && value->place == LW_IN_A_VM)
        lw_root_free((lw_root *)value);
    lw_chores_settle();
}

lw_vm *lw_value_owner(const lw_value *value)
{
    value = lw_eldest_of(value);
    const lw_proc *proc = lw_frame_proc(lw_top);
    return value->place == LW_IN_A_VM ? ((const lw_root *)value)->vm : proc ? proc->vm : NULL;
}

lw_status lw_value_report(const lw_value *value, lw_status status)
{
    lw_vm *vm = status != LW_OK && value ? lw_value_owner(value) : NULL;
    return vm ? lw_fail_plainly(&vm->failure, status, "cannot change the value") : status;
}

void lw_value_drop_hooks(lw_value *value)
{
    lw_payload_drop(value);
    lw_chores_settle();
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
    lw_value_set_float(value, number);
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

void lw_value_drop_parts(lw_value *value)
{
    if (value->payload)
        lw_payload_drop(value);
    if (value->members)
        lw_members_drop(value);
}

void lw_value_drop_all(lw_value *value)
{
    lw_value_drop_parts(value);
    if (value->buffer.exists)
        lw_reserve_give(value->buffer.bytes, value->buffer.size);
}

void lw_value_reset(lw_value *value)
{
    if (value->holds & LW_HOLDS_PARTS)
        lw_value_drop_parts(value);
    if (value->length)
        lw_text_clear(value);
    value->integer = 0;
    value->real = 0;
}

void lw_value_clear(lw_value *value)
{
    if (value)
        lw_value_blank(value);
    lw_chores_settle();
}

lw_status lw_value_move_parts(lw_value *destination, lw_value *source)
{
    if (LW_UNLIKELY(source->members && lw_is_child(destination))) {
        lw_status status = lw_members_check_move(destination, source);
        if (status != LW_OK)
            return status;
    }
    lw_value_drop_parts(destination);
    destination->payload = source->payload;
    source->payload = NULL;
    if (source->members)
        lw_members_move(destination, source);
    return LW_OK;
}

lw_status lw_value_duplicate(lw_value *blank, const lw_value *source)
{
    /* The payload goes first: its hook is given the whole value, and may write any of it. */
    lw_status status = source->payload ? lw_payload_copy(blank, source) : LW_OK;
    blank->integer = source->integer;
    blank->real = source->real;
    if (status == LW_OK && (source->length | blank->length))
        status = lw_text_store(blank, lw_value_text(source), source->length);
    if (status == LW_OK && source->members)
        status = lw_members_copy(blank, source);
    return status;
}

/* By way of a temporary, so that the two may overlap and a failure changes nothing. */
static lw_status copy_with_parts(lw_value *destination, const lw_value *source)
{
    lw_root copy = {.value.place = LW_IN_A_VM, .vm = lw_value_owner(destination)};
    lw_status status = lw_value_duplicate(&copy.value, source);
    if (status == LW_OK)
        status = lw_value_move(destination, &copy.value);
    lw_value_empty(&copy.value);
    lw_value_report(destination, status);
    lw_chores_settle_after(status == LW_OK ? NULL : copy.vm);
    return status;
}

lw_status lw_value_copy(lw_value *destination, const lw_value *source)
{
    if (!destination || !source)
        return lw_value_report(destination, LW_INVALID);
    if (destination == source)
        return LW_OK;
    if ((destination->holds | source->holds) & LW_HOLDS_PARTS)
        return copy_with_parts(destination, source);
    lw_status status = lw_text_store(destination, lw_value_text(source), source->length);
    if (status != LW_OK)
        return lw_value_report(destination, status);
    destination->integer = source->integer;
    destination->real = source->real;
    return LW_OK;
}
