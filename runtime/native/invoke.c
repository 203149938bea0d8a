#include "runtime/native/invoke.h"

static bool is_real(const lw_passing *passing)
{
    return passing->c.form == LW_C_NUMBER && passing->kind == LW_KIND_FLOAT;
}

#if LW_HAVE_FFI

/* An integer has a whole word on the stack, as in a register. */
static ffi_type *type_of(const lw_passing *passing)
{
    if (!is_real(passing))
        return &ffi_type_sint64;
    return passing->c.width == sizeof(float) ? &ffi_type_float : &ffi_type_double;
}

static void prepare_interface(lw_invoker *invoker, const lw_plan *plan)
{
    for (size_t i = 0; i < plan->count; i++)
        invoker->types[i] = type_of(&plan->parameters[i]);
    /* It fails only for a malformed struct type, or another ABI. */
    ffi_prep_cif(&invoker->interface, FFI_DEFAULT_ABI, (unsigned)plan->count,
                 type_of(&plan->result), invoker->types);
}

lw_word lw_invoke_with_stack(const lw_invoker *invoker, lw_word *words)
{
    void *addresses[LW_MAX_C_PARAMETERS];
    for (size_t i = 0; i < invoker->interface.nargs; i++)
        addresses[i] = &words[i];
    lw_word result = {0};
    ffi_call((ffi_cif *)&invoker->interface, FFI_FN(invoker->function), &result, addresses);
    return result;
}

#else /* No library gets past lw_binding_vet. */

static void prepare_interface(lw_invoker *invoker, const lw_plan *plan)
{
    (void)invoker, (void)plan;
}

lw_word lw_invoke_with_stack(const lw_invoker *invoker, lw_word *words)
{
    (void)invoker, (void)words;
    __builtin_unreachable();
}

#endif

void lw_invoker_prepare(lw_invoker *invoker, const lw_plan *plan, void *function, size_t *places)
{
    size_t integer = 0;
    size_t real = LW_INTEGER_REGISTERS;
    for (size_t i = 0; i < plan->count; i++)
        places[i] = is_real(&plan->parameters[i]) ? real++ : integer++;
    invoker->function = function;
    invoker->returns_real = is_real(&plan->result);
    invoker->has_reals = invoker->returns_real || real > LW_INTEGER_REGISTERS;
    invoker->in_registers = integer <= LW_INTEGER_REGISTERS && real <= LW_REGISTERS;
    if (invoker->in_registers)
        return;
    for (size_t i = 0; i < plan->count; i++)
        places[i] = i;
    prepare_interface(invoker, plan);
}
