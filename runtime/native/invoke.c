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

static lw_word invoke_by_ffi(const lw_invoker *invoker, lw_word *words)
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

static lw_word invoke_by_ffi(const lw_invoker *invoker, lw_word *words)
{
    (void)invoker, (void)words;
    __builtin_unreachable();
}

#endif

lw_word lw_invoke_with_stack(const lw_invoker *invoker, lw_word *words)
{
#define ARGUMENTS LW_REGISTERS_OF(words), LW_FOUR_OF(rest, integer), LW_FOUR_OF(rest + 4, integer)
    if (invoker->further == 0)
        return invoke_by_ffi(invoker, words);
    lw_word rest[LW_FURTHER];
    for (size_t i = 0; i < LW_FURTHER; i++)
        rest[i].integer = i < invoker->further ? words[LW_REGISTERS + i].integer : 0;
    if (invoker->returns_real)
        return (lw_word){.real = ((lw_real_function *)invoker->function)(ARGUMENTS)};
    return (lw_word){.integer = ((lw_integer_function *)invoker->function)(ARGUMENTS)};
}

void lw_invoker_prepare(lw_invoker *invoker, const lw_plan *plan, void *function, size_t *places)
{
    size_t integer = 0;
    size_t real = LW_INTEGER_REGISTERS;
    for (size_t i = 0; i < plan->count; i++) {
        size_t next_integer =
            integer < LW_INTEGER_REGISTERS ? integer : LW_REGISTERS + invoker->further;
        bool is_integer = !is_real(&plan->parameters[i]);
        places[i] = is_integer ? next_integer : real++;
        integer += is_integer;
        invoker->further += is_integer && integer > LW_INTEGER_REGISTERS;
    }
    invoker->function = function;
    invoker->returns_real = is_real(&plan->result);
    invoker->has_reals = invoker->returns_real || real > LW_INTEGER_REGISTERS;
    invoker->in_registers = integer <= LW_INTEGER_REGISTERS && real <= LW_REGISTERS;
    if (invoker->further <= LW_FURTHER && real <= LW_REGISTERS)
        return;
    invoker->further = 0;
    for (size_t i = 0; i < plan->count; i++)
        places[i] = i;
    prepare_interface(invoker, plan);
}
