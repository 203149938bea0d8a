/* Loans: the memory that a C function is given for its pointer parameters, and what comes back. */
#ifndef LW_RUNTIME_NATIVE_LOANS_H
#define LW_RUNTIME_NATIVE_LOANS_H

#include "runtime/call.h"
#include "runtime/native/numbers.h"

#include <stdalign.h>

typedef struct lw_loan {
    unsigned char *start; /* NULL if the argument was NULL or an address */
    size_t size;          /* that the function may use */
    size_t given;         /* how much of that the value held */
    size_t stated;        /* how much the prototype and the lengths call for */
    bool is_guarded;      /* zeros follow, which must stay so */
    bool in_place;        /* it is the value's own memory */
} lw_loan;

/* One call's. Only the fields before `loans` need to be set. */
typedef struct lw_lender {
    const lw_binding *binding;
    lw_value **argv;
    lw_value *signal;
    size_t used; /* of `near` */
    lw_loan loans[LW_MAX_C_PARAMETERS];
    alignas(max_align_t) unsigned char near[512];
} lw_lender;

/* Each of these gives false once it has made the call fail. */

/* Converts every argument. */
bool lw_lend(lw_lender *lender, lw_word *words);

/* Sets the result, which is a pointer, and copies what it leads to where that could change. */
bool lw_take_pointer(const lw_lender *lender, void *pointer, lw_value *result);

/* Gives the arguments what the function wrote. */
bool lw_take_back(const lw_lender *lender);

/* Raises a signal that names the argument. */
LW_COLD bool lw_refuse(const lw_lender *lender, size_t index, int code, const char *format, ...)
    LW_PRINTF(4, 5);

LW_COLD bool lw_refuse_overrun(const lw_binding *binding, lw_value *signal, size_t index,
                               size_t size);

/* Makes the call fail if the status is a failure. */
LW_INLINE bool lw_succeeded(lw_status status)
{
    if (LW_UNLIKELY(status != LW_OK))
        lw_call_fault(status);
    return status == LW_OK;
}

/* The length that the arguments call for, in elements; 0 if they state none. */
size_t lw_stated_count(const lw_lender *lender, const lw_c_type *type);

enum { LW_GUARD = 64 };

#endif
