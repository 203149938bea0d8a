/* A declared call: values to words, the function, and back. Most take shortcuts; loans are the
 * general way, and the one that finds and words whatever is wrong. */
#include "runtime/native/call.h"

#include "runtime/native/loans.h"

LW_INLINE const lw_binding *current_binding(void)
{
    return ((const lw_proc *)lw_top->gate->owner)->entry->binding;
}

LW_INLINE void clear_registers(lw_word *words)
{
#pragma GCC unroll 14
    for (size_t i = 0; i < LW_REGISTERS; i++)
        words[i].integer = 0;
}

/* Says whether the result is a number, or void. `result` is blank. */
LW_INLINE bool take_number(const lw_slot *slot, lw_word returned, lw_value *result)
{
    if (LW_UNLIKELY(slot->as.c.form != LW_C_NUMBER))
        return false;
    lw_number_from_c(slot, returned, result);
    return true;
}

static LW_NOINLINE void call_with_loans(rxinteger argc, void **argv, void *result, void *signal)
{
    (void)argc;
    lw_lender lender;
    const lw_binding *binding = lender.binding = current_binding();
    lender.argv = (lw_value **)argv;
    lender.signal = signal;
    lender.used = 0;
    lw_word words[LW_MAX_C_PARAMETERS];
    clear_registers(words);
    if (!lw_lend(&lender, words))
        return;
    lw_word returned = lw_invoke(&binding->invoker, words);
    if (!take_number(&binding->result, returned, result))
        lw_take_pointer(&lender, returned.pointer, result);
    lw_take_back(&lender);
}

static LW_NOINLINE void take_unlent_pointer(const lw_binding *binding, void *pointer,
                                            lw_value *result)
{
    lw_lender nobody;
    nobody.binding = binding;
    nobody.argv = NULL;
    lw_take_pointer(&nobody, pointer, result);
}

/* A number that is passed by reference, and zeros that show whether it was taken for an array. */
typedef struct cell {
    lw_word number;
    uint64_t guard[LW_GUARD / sizeof(uint64_t) - 1];
} cell;

LW_INLINE size_t stated_size(const lw_c_type *type, lw_value *const *argv)
{
    const lw_value *length = type->lengths ? argv[__builtin_ctz(type->lengths)] : NULL;
    return length ? (size_t)length->integer : type->count;
}

/* False if the argument needs a loan after all, or is to be refused. */
LW_INLINE bool take_shortcut(const lw_slot *slot, lw_value *const *argv, const lw_value *value,
                             lw_word *word, cell **spare)
{
    if (LW_USUALLY(slot->shortcut == LW_AS_INTEGER))
        return lw_integer_to_c(slot, value, word);
    if (slot->shortcut == LW_AS_REAL)
        return lw_real_to_c(slot, value, word);
    if (LW_UNLIKELY(!value))
        return false;
    if (slot->shortcut == LW_AS_ADDRESS)
        return (word->integer = value->integer) != 0;
    if (slot->shortcut == LW_AS_TEXT) {
        word->pointer = (void *)lw_value_text(value);
        return !(value->holds & LW_HOLDS_PARTS) && stated_size(&slot->as.c, argv) <= value->length;
    }
    if (slot->shortcut == LW_AS_PAYLOAD) {
        size_t size;
        size_t stated = stated_size(&slot->as.c, argv);
        word->pointer = lw_get_payload(value, &size, NULL);
        return stated > 0 && stated <= size;
    }
    cell *lent = word->pointer = (*spare)++;
    *lent = (cell){0};
    if (value->holds || !lw_number_to_c(slot, value, &lent->number))
        return false;
    lent->number.integer &= (int64_t)lw_bits_of(slot);
    return true;
}

LW_INLINE void take_cells(const lw_binding *binding, lw_value **argv, const cell *next,
                          const cell *end, lw_value *signal)
{
    for (size_t i = 0; next < end; i++) {
        const lw_slot *slot = &binding->slots[i];
        if (slot->shortcut != LW_AS_CELL)
            continue;
        uint64_t beyond = (uint64_t)next->number.integer & ~lw_bits_of(slot);
        for (size_t j = 0; j < sizeof next->guard / sizeof *next->guard; j++)
            beyond |= next->guard[j];
        if (LW_UNLIKELY(beyond))
            lw_refuse_overrun(binding, signal, i, slot->as.c.width);
        else if (!slot->as.c.is_const)
            lw_number_from_c(slot, next->number, argv[i]);
        next++;
    }
}

LW_INLINE void call_by_shortcuts(bool with_cells, rxinteger argc, void **argv, void *result,
                                 void *signal)
{
    const lw_binding *binding = current_binding();
    lw_word words[LW_MAX_C_PARAMETERS];
    cell cells[LW_MAX_C_PARAMETERS];
    cell *spare = cells;
    clear_registers(words);
    for (size_t i = 0; i < binding->count; i++) {
        const lw_slot *slot = &binding->slots[i];
        if (LW_UNLIKELY(
                !take_shortcut(slot, (lw_value **)argv, argv[i], &words[slot->place], &spare))) {
            call_with_loans(argc, argv, result, signal);
            return;
        }
    }
    lw_word returned = lw_invoke(&binding->invoker, words);
    if (!take_number(&binding->result, returned, result))
        take_unlent_pointer(binding, returned.pointer, result);
    if (with_cells)
        take_cells(binding, (lw_value **)argv, cells, spare, signal);
}

static LW_HOT void call_without_cells(rxinteger argc, void **argv, void *result, void *signal)
{
    call_by_shortcuts(false, argc, argv, result, signal);
}

static LW_HOT void call_with_cells(rxinteger argc, void **argv, void *result, void *signal)
{
    call_by_shortcuts(true, argc, argv, result, signal);
}

static LW_HOT void call_for_number(rxinteger argc, void **argv, void *result, void *signal)
{
    (void)argc, (void)argv, (void)signal;
    const lw_binding *binding = current_binding();
    lw_word returned = {.integer = ((int64_t(*)(void))binding->invoker.function)()};
    take_number(&binding->result, returned, result);
}

lw_shortcut lw_shortcut_for(const lw_passing *passing)
{
    const lw_c_type *type = &passing->c;
    bool has_one_length = (type->lengths & (type->lengths - 1)) == 0;
    if (type->form == LW_C_NUMBER)
        return passing->kind == LW_KIND_FLOAT ? LW_AS_REAL : LW_AS_INTEGER;
    if (type->form == LW_C_POINTER)
        return LW_AS_ADDRESS;
    if (type->form == LW_C_STRING && type->is_const && has_one_length)
        return LW_AS_TEXT;
    if (type->form == LW_C_BYTES && has_one_length && !passing->may_outgrow)
        return LW_AS_PAYLOAD;
    bool is_number = passing->kind != LW_KIND_STRING && passing->kind != LW_KIND_OBJECT;
    return type->form == LW_C_REFERENCE && is_number ? LW_AS_CELL : LW_NO_SHORTCUT;
}

rxpa_libfunc lw_caller_for(const lw_plan *plan)
{
    const lw_passing *result = &plan->result;
    if (plan->count == 0 && lw_shortcut_for(result) == LW_AS_INTEGER)
        return call_for_number;
    unsigned cells = 0;
    unsigned lengths = 0;
    for (size_t i = 0; i < plan->count; i++) {
        const lw_passing *each = &plan->parameters[i];
        lw_shortcut shortcut = lw_shortcut_for(each);
        /* Only a loan knows where a result that points into it must end. */
        if (shortcut == LW_NO_SHORTCUT ||
            (shortcut == LW_AS_PAYLOAD && result->c.form != LW_C_NUMBER))
            return call_with_loans;
        cells |= (unsigned)(shortcut == LW_AS_CELL) << i;
        lengths |= each->c.lengths;
    }
    /* A length by reference may shorten its buffer. */
    if (cells & lengths)
        return call_with_loans;
    return cells ? call_with_cells : call_without_cells;
}
