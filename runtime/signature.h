/* Signatures: a procedure's return type and arguments, as RXPA writes them. */
#ifndef LW_RUNTIME_SIGNATURE_H
#define LW_RUNTIME_SIGNATURE_H

#include <laneway/proc.h>

/* Where and why a declaration is invalid. */
typedef struct lw_flaw {
    const char *field;       /* "return type" or "arguments" */
    const char *declaration; /* that field's text */
    size_t offset;
    const char *reason;
} lw_flaw;

/* Gives one block, for the caller to free; or LW_BAD_SIGNATURE and the flaw. A method's receiver,
 * which its text omits, becomes parameter 0. */
lw_status lw_signature_parse(const char *returns, const char *arguments, bool has_receiver,
                             lw_signature **signature, lw_flaw *flaw);

/* Whether the counts, marks and types are the same. Names and defaults may differ, and one may name
 * a class without its namespace. */
bool lw_signatures_agree(const lw_signature *one, const lw_signature *other);

/* The same, of the arguments alone. */
bool lw_arguments_agree(const lw_signature *one, const lw_signature *other);

/* lw_signatures_agree, but `offered` may be a method's, whose receiver `wanted` omits. */
bool lw_signatures_agree_as_declared(const lw_signature *wanted, const lw_signature *offered);

/* Gives a blank value the default of parameter `index`, if it has one. */
lw_status lw_signature_default(const lw_signature *signature, size_t index, lw_value *blank);

#endif
