/* The machine's part of a call.
 *
 * On x86-64 and aarch64, integers and pointers fill one set of registers in order, and then a word
 * each on the stack; floats fill another set; and a function ignores what it has no parameter for.
 * So one C call that loads both sets suits nearly any function, and libffi makes only those with
 * more than 8 floats or 14 others.
 *
 * libffi could make them all, but it sorts the arguments anew for each call, which takes longer
 * than the gate and the conversions together. tests/native/registers.c holds the two to one ABI. */
#ifndef LW_RUNTIME_NATIVE_INVOKE_H
#define LW_RUNTIME_NATIVE_INVOKE_H

#include "runtime/native/plan.h"

#include <stdint.h>

#if LW_HAVE_FFI
#include <ffi.h>
#endif

enum { LW_INTEGER_REGISTERS = 6, LW_REGISTERS = LW_INTEGER_REGISTERS + 8, LW_FURTHER = 8 };

/* An argument, extended to its full width; or a result, of which only its own bytes count. Both
 * machines have the low bytes first. */
typedef union lw_word {
    int64_t integer;
    void *pointer;
    double real;
    float single;
} lw_word;

typedef struct lw_invoker {
    void *function;
    bool in_registers;
    size_t further; /* else, integers beyond the registers; 0 if libffi makes the call */
    bool has_reals; /* among its parameters, or as its result */
    bool returns_real;
#if LW_HAVE_FFI
    ffi_cif interface;
    ffi_type *types[LW_MAX_C_PARAMETERS];
#endif
} lw_invoker;

/* Gives each parameter its place among the words. The invoker starts as zeros, and must not be
 * moved afterwards. */
void lw_invoker_prepare(lw_invoker *invoker, const lw_plan *plan, void *function, size_t *places);

lw_word lw_invoke_with_stack(const lw_invoker *invoker, lw_word *words);

/* Variadic, so that the call also suits a function that is, but was declared without its dots. */
typedef int64_t lw_integer_function(int64_t, ...);
typedef double lw_real_function(int64_t, ...);

#define LW_FOUR_OF(w, as) (w)[0].as, (w)[1].as, (w)[2].as, (w)[3].as
#define LW_INTEGERS_OF(w) LW_FOUR_OF(w, integer), (w)[4].integer, (w)[5].integer
#define LW_REGISTERS_OF(w) LW_INTEGERS_OF(w), LW_FOUR_OF((w) + 6, real), LW_FOUR_OF((w) + 10, real)

/* `words` has room for LW_MAX_C_PARAMETERS, of which the first LW_REGISTERS are initialised. */
LW_INLINE lw_word lw_invoke(const lw_invoker *invoker, lw_word *words)
{
    void *function = invoker->function;
    lw_word result;
    if (LW_UNLIKELY(!invoker->in_registers))
        result = lw_invoke_with_stack(invoker, words);
    else if (!invoker->has_reals)
        result.integer = ((lw_integer_function *)function)(LW_INTEGERS_OF(words));
    else if (invoker->returns_real)
        result.real = ((lw_real_function *)function)(LW_REGISTERS_OF(words));
    else
        result.integer = ((lw_integer_function *)function)(LW_REGISTERS_OF(words));
    return result;
}

#endif
