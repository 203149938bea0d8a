/* A declared call: values to words, the function, and back. */
#include "runtime/native/call.h"

#include "runtime/call.h"
#include "runtime/native/loans.h"

#include <errno.h>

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
    if (slot->as.kind == LW_KIND_FLOAT)
        result->real = lw_real_from_c(slot, returned);
    else if (slot->as.kind != LW_KIND_VOID)
        result->integer = lw_integer_from_c(slot, returned);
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
    int error = errno;
    if (!take_number(&binding->result, returned, result))
        lw_take_pointer(&lender, returned.pointer, result);
    lw_take_back(&lender);
    errno = error;
}

static LW_NOINLINE void take_unlent_pointer(const lw_binding *binding, void *pointer,
                                            lw_value *result)
{
    lw_lender nobody;
    nobody.binding = binding;
    nobody.argv = NULL;
    int error = errno;
    lw_take_pointer(&nobody, pointer, result);
    errno = error;
}

/* False if the argument needs a loan, or is to be refused. */
LW_INLINE bool pass_plainly(const lw_slot *slot, const lw_value *value, lw_word *word)
{
    if (LW_LIKELY(slot->as.c.form == LW_C_NUMBER))
        return lw_number_to_c(slot, value, word);
    if (LW_UNLIKELY(!value))
        return false;
    if (slot->as.c.form == LW_C_POINTER)
        return (word->integer = value->integer) != 0;
    word->pointer = (void *)lw_value_text(value);
    return !(value->holds & (LW_HOLDS_PAYLOAD | LW_HOLDS_MEMBERS));
}

/* For numbers, addresses and strings that are only read. */
static LW_HOT void call_plainly(rxinteger argc, void **argv, void *result, void *signal)
{
    const lw_binding *binding = current_binding();
    lw_word words[LW_MAX_C_PARAMETERS];
    clear_registers(words);
    for (size_t i = 0; i < binding->count; i++) {
        const lw_slot *slot = &binding->slots[i];
        if (LW_UNLIKELY(!pass_plainly(slot, argv[i], &words[slot->place]))) {
            call_with_loans(argc, argv, result, signal);
            return;
        }
    }
    lw_word returned = lw_invoke(&binding->invoker, words);
    if (!take_number(&binding->result, returned, result))
        take_unlent_pointer(binding, returned.pointer, result);
}

rxpa_libfunc lw_caller_for(const lw_plan *plan)
{
    for (size_t i = 0; i < plan->count; i++) {
        const lw_c_type *type = &plan->parameters[i].c;
        if (type->form != LW_C_NUMBER && type->form != LW_C_POINTER &&
            (type->form != LW_C_STRING || !type->is_const || type->sizing != LW_C_UNSIZED))
            return call_with_loans;
    }
    return call_plainly;
}
