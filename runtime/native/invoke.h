/* The machine's part of a call.
 *
 * On x86-64 and aarch64, integers and pointers fill one set of registers in order and floats
 * another, and a function ignores those that it has no parameter for. So one C call that loads both
 * sets suits any function with nothing on the stack. libffi, which sorts the arguments anew for
 * each call, makes the others. */
#ifndef LW_RUNTIME_NATIVE_INVOKE_H
#define LW_RUNTIME_NATIVE_INVOKE_H

#include "runtime/native/plan.h"

#include <stdint.h>

#if LW_HAVE_FFI
#include <ffi.h>
#endif

enum { LW_INTEGER_REGISTERS = 6, LW_REGISTERS = LW_INTEGER_REGISTERS + 8 };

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
    bool has_reals; /* among its parameters, or as its result */
    bool returns_real;
#if LW_HAVE_FFI
    ffi_cif interface;
    ffi_type *types[LW_MAX_C_PARAMETERS];
#endif
} lw_invoker;

/* Gives each parameter its place among the words. The invoker must not be moved afterwards. */
void lw_invoker_prepare(lw_invoker *invoker, const lw_plan *plan, void *function, size_t *places);

lw_word lw_invoke_with_stack(const lw_invoker *invoker, lw_word *words);

/* `words` has room for LW_MAX_C_PARAMETERS, of which the first LW_REGISTERS are initialised. */
LW_INLINE lw_word lw_invoke(const lw_invoker *invoker, lw_word *words)
{
#define INTEGER_TYPES int64_t, int64_t, int64_t, int64_t, int64_t, int64_t
#define ALL_TYPES INTEGER_TYPES, double, double, double, double, double, double, double, double
#define INTEGERS(w)                                                                                \
    w[0].integer, w[1].integer, w[2].integer, w[3].integer, w[4].integer, w[5].integer
#define REALS(w)                                                                                   \
    w[6].real, w[7].real, w[8].real, w[9].real, w[10].real, w[11].real, w[12].real, w[13].real
    void *function = invoker->function;
    lw_word result;
    if (LW_UNLIKELY(!invoker->in_registers))
        result = lw_invoke_with_stack(invoker, words);
    else if (!invoker->has_reals)
        result.integer = ((int64_t(*)(INTEGER_TYPES))function)(INTEGERS(words));
    else if (invoker->returns_real)
        result.real = ((double (*)(ALL_TYPES))function)(INTEGERS(words), REALS(words));
    else
        result.integer = ((int64_t(*)(ALL_TYPES))function)(INTEGERS(words), REALS(words));
    return result;
#undef INTEGER_TYPES
#undef ALL_TYPES
#undef INTEGERS
#undef REALS
}

#endif
