/* Finds the functions in C declarations, as people paste them from a header or a manual page. */
#ifndef LW_RUNTIME_NATIVE_PROTOTYPES_H
#define LW_RUNTIME_NATIVE_PROTOTYPES_H

#include "runtime/failure.h"
#include "runtime/native/types.h"

enum { LW_MOST_DECLARATION_BYTES = 16 << 20 };

typedef struct lw_declared {
    const char *name; /* "" if it has none */
    const char *text; /* of its type */
    lw_ctype type;
} lw_declared;

/* It and its texts last only while it is being reported. */
typedef struct lw_prototype {
    const char *name;
    const char *symbol; /* the name, unless an assembler label gives another */
    const char *text;
    const char *flaw; /* why its parameters are not all here; else NULL */
    bool in_header;   /* so it may be meant for another system */
    lw_declared result;
    size_t count;
    lw_declared parameters[LW_MAX_C_PARAMETERS];
} lw_prototype;

typedef lw_status lw_prototype_found(void *data, const lw_prototype *prototype);

/* Reports each function until `found` fails. Text that cannot be understood gives
 * LW_BAD_SIGNATURE, except in a header, where it is passed over. */
lw_status lw_prototypes_read(const char *text, lw_prototype_found *found, void *data,
                             lw_failure *failure);

#endif
