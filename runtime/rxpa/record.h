/* What a plugin has registered, call by call. */
#ifndef LW_RUNTIME_RXPA_RECORD_H
#define LW_RUNTIME_RXPA_RECORD_H

#include <rxpa/abi.h>

#include <stdatomic.h>
#include <stdbool.h>

typedef enum lw_record_kind {
    LW_RECORD_PROCEDURE,
    LW_RECORD_INITIALIZER,
    LW_RECORD_CLASS,
    LW_RECORD_INTERFACE,
    LW_RECORD_IMPLEMENTS,
    LW_RECORD_MEMBER
} lw_record_kind;

typedef struct lw_record {
    lw_record_kind kind;
    union {
        struct {
            const char *name; /* of the procedure, or of the class or interface concerned */
            const char *returns;
            const char *arguments;
            const char *part; /* the member, or the interface that is implemented */
            const char *member_kind;
        };
        const char *texts[5];
    };
    rxpa_libfunc function;
    void (*initializer)(void);
    _Atomic(struct lw_record *) next;
} lw_record;

/* Oldest first. Zero is empty. Any thread may read it while one adds to it. */
typedef struct lw_records {
    _Atomic(lw_record *) first;
    lw_record *last;
} lw_records;

/* Adds a copy, in one block from `allocate`, whose texts are "" where they were NULL. False if
 * there is no memory. */
bool lw_records_add(lw_records *records, const lw_record *record, void *(*allocate)(size_t size));

#endif
