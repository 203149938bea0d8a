/* How a plain C function's types are passed as values. docs/libraries.md has the rules. */
#ifndef LANEWAY_NATIVE_H
#define LANEWAY_NATIVE_H

#include <stdbool.h>
#include <stddef.h>

/* A value of this class (lw_set_class) that holds nothing else is a null pointer. */
#define LW_NULL_CLASS "c.null"

typedef enum lw_c_form {
    LW_C_NUMBER,    /* by value; or void */
    LW_C_STRING,    /* char *: the value's text */
    LW_C_BYTES,     /* a buffer: its payload */
    LW_C_ARRAY,     /* of numbers or strings: its children */
    LW_C_REFERENCE, /* to one number, string or pointer: the value itself */
    LW_C_POINTER    /* to a struct, or opaque: an address in its int, or else its payload */
} lw_c_form;

/* How sure it is that one parameter gives another's length. */
typedef enum lw_c_sizing {
    LW_C_UNSIZED,
    LW_C_MAYBE_SIZED,  /* there is nothing to go by but their order */
    LW_C_LIKELY_SIZED, /* it is a length, but perhaps another buffer's */
    LW_C_SIZED         /* the prototype says so, or the length comes next */
} lw_c_sizing;

typedef struct lw_c_type {
    const char *text;   /* as declared: "const char *" */
    const char *target; /* the tag or name of the struct that it leads to; else "" */
    lw_c_form form;
    unsigned width; /* in bytes, of the number or of one element */
    bool is_signed; /* an unsigned 64-bit number has its bits in the value's int */
    bool is_const;  /* the function does not write through it */

    /* It has room for `count` elements, times the arguments for which `lengths` has a bit. For a
     * pointer to a struct, `count` is the struct's size, or 0 if that is not known, and a length
     * that is only likely seems to be in bytes. */
    lw_c_sizing sizing;
    size_t count;
    unsigned lengths;
} lw_c_type;

#endif
