/* Procedures: finding, describing and calling them. */
#ifndef LANEWAY_PROC_H
#define LANEWAY_PROC_H

#include <laneway/native.h>
#include <laneway/policy.h>
#include <laneway/value.h>

#include <stdbool.h>
#include <stddef.h>

/* A procedure in one VM. It lasts until its plugin is unloaded or the VM destroyed. */
typedef struct lw_proc lw_proc;

typedef enum lw_kind {
    LW_KIND_VOID,
    LW_KIND_INT,
    LW_KIND_FLOAT,
    LW_KIND_STRING,
    LW_KIND_BINARY,
    LW_KIND_BOOLEAN, /* an int, 0 or 1 */
    LW_KIND_DECIMAL, /* a string of digits */
    LW_KIND_OBJECT   /* .object, or a class */
} lw_kind;

typedef struct lw_type {
    const char *text;    /* in one spelling, lower case: ".string[]", "reference .ns..class" */
    lw_kind kind;        /* of the elements, for an array */
    unsigned dimensions; /* 0 unless it is an array */
    const lw_c_type *c;  /* what it stands for in a plain C library; else NULL */
} lw_type;

typedef struct lw_parameter {
    const char *name; /* "..." for the one that takes any number of arguments */
    lw_type type;
    const char *fallback; /* the declared default, without its quotes; or NULL */
    bool optional;
    bool exposed;
} lw_parameter;

typedef struct lw_signature {
    lw_type result;
    const lw_parameter *parameters;
    size_t count;      /* of parameters, with "..." as one */
    size_t minimum;    /* of arguments in a call */
    size_t maximum;    /* SIZE_MAX with "..." */
    bool has_receiver; /* as parameter 0, which a method's declaration omits */
} lw_signature;

typedef struct lw_proc_info {
    const char *name;
    const char *returns;           /* as declared */
    const char *arguments;         /* as declared */
    const lw_signature *signature; /* NULL if the procedure cannot be called */
    const char *problem;           /* why it cannot; else NULL */
    lw_declaration declared;
    lw_policy policy;        /* in effect */
    const char *policy_name; /* as an override spells it: "legacy", "lane:db" */
    const char *reason;      /* why that policy, in words */
    bool overridden;         /* an override names it or its plugin */
    const char *prototype;   /* in C, or a HashLink signature; NULL for any other procedure */
} lw_proc_info;

LW_BEGIN_DECLS

/* Finds "namespace.name": exactly, else without regard to case if only one name matches so. The
 * host's definitions come first, then plugins in order of loading. NULL if absent, with the reason
 * in lw_vm_error. [VM's thread] */
LW_API lw_proc *lw_find(lw_vm *vm, const char *name);

/* What is known of the procedure. It lasts as long as the procedure. [any thread] */
LW_API const lw_proc_info *lw_describe(const lw_proc *proc);

/* Calls the procedure under its policy. It works on the arguments themselves. An optional argument
 * that is left off the end, or NULL, gets its default or a blank value. On success, and only then,
 * what the procedure returned replaces all of `result`, which may be NULL, an argument or part of
 * one. A signal gives LW_SIGNAL. [VM's thread] [may wait] [runs plugin] */
LW_API lw_status lw_call(lw_proc *proc, size_t argc, lw_value **argv, lw_value *result);

LW_END_DECLS

#endif
