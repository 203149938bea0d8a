/* C's types, in as much detail as a call needs. */
#ifndef LW_RUNTIME_NATIVE_TYPES_H
#define LW_RUNTIME_NATIVE_TYPES_H

#include "runtime/native/tokens.h"

typedef enum lw_base {
    LW_BASE_UNKNOWN, /* a name that nothing defines, or that is defined in two ways */
    LW_BASE_VOID,
    LW_BASE_BOOL,
    LW_BASE_CHAR, /* neither signed nor unsigned, and so text */
    LW_BASE_INTEGER,
    LW_BASE_REAL,
    LW_BASE_STRUCT,   /* or a union */
    LW_BASE_HANDLE,   /* a struct that only its library can make */
    LW_BASE_FUNCTION, /* its result and parameters are not kept */
    LW_BASE_EXOTIC    /* such as long double */
} lw_base;

/* A base, then pointers to it, then perhaps an array of those. */
typedef struct lw_ctype {
    const char *name; /* a tag, or what the base is called; may be NULL */
    size_t size;      /* of the base; 0 if that is not known */
    lw_base base;
    bool is_signed;
    bool is_length; /* such as size_t */
    bool is_plain;  /* a struct that a copy can stand for */
    bool is_array;
    unsigned pointers;
    unsigned consts;       /* bit 0 is the base's, and bit N the Nth pointer's */
    size_t count;          /* of the array's elements; 0 if no number gives it */
    const lw_token *bound; /* the array's opening bracket */
} lw_ctype;

/* What the system's headers, and those of a few common libraries, mean by a typedef's name or a
 * struct's tag; or NULL. */
const lw_ctype *lw_usual_typedef(const char *name);
const lw_ctype *lw_usual_struct(const char *tag);

#endif
