/* Values. A value holds an int, a float, a string, a payload of bytes, children and a class
 * independently: setting one leaves the others, and nothing converts.
 *
 * The exception is a payload with hooks, which any scalar or string setter finalises and drops.
 * So every function here that changes a value is [may wait] [runs plugin] if the value, or a child
 * that goes, has such a payload. All are [VM's thread].
 *
 * A NULL value is harmless: getters give 0 or "", and setters do nothing or give LW_INVALID. */
#ifndef LANEWAY_VALUE_H
#define LANEWAY_VALUE_H

#include <laneway/vm.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct lw_value lw_value;

/* How a payload is copied and finalised. The hooks get lw_value pointers, and run on the lane.
 * `copy` installs the destination's payload itself; without it the bytes are duplicated, and each
 * duplicate is finalised. `finalize` gets a stand-in that holds the payload and its value's int.
 * Either may be NULL. The struct must outlive its payloads. */
typedef struct lw_payload_hooks {
    const char *type_name;
    void (*copy)(void *destination, void *source);
    void (*finalize)(void *value);
} lw_payload_hooks;

/* A value's numbers in place, for a host's hottest calls. They may be read at any time, and written
 * while `more` is 0 or one of the two constants below. */
typedef struct lw_numbers {
    int64_t integer;
    double real;
    const uint16_t more; /* not 0 if the value may hold anything else */
} lw_numbers;

/* What `more` is when the value's only other part is text, or is children and a class. */
enum { LW_ONLY_TEXT = 1, LW_ONLY_MEMBERS = 16 };

LW_BEGIN_DECLS

/* A blank value that lasts until it or its VM is destroyed; NULL if memory is short. If
 * anything has been released or posted, it also collects (<laneway/later.h>). */
LW_API lw_value *lw_value_create(lw_vm *vm);

/* Destroys a value from lw_value_create, with its children. Any other value is left alone. */
LW_API void lw_value_destroy(lw_value *value);

/* Makes the value blank. */
LW_API void lw_value_clear(lw_value *value);

/* Replaces everything in `destination` with a deep copy of `source`, which may be its ancestor,
 * its descendant, or a value of another VM that this thread is using. */
LW_API lw_status lw_value_copy(lw_value *destination, const lw_value *source);

LW_API void lw_set_int(lw_value *value, int64_t number);
LW_API int64_t lw_get_int(const lw_value *value);

LW_API void lw_set_float(lw_value *value, double number);
LW_API double lw_get_float(const lw_value *value);

/* They last as long as the value. NULL for a NULL value. */
LW_API lw_numbers *lw_value_numbers(lw_value *value);

/* Copies the text, which may be part of the value's own. Plugins expect UTF-8. */
LW_API lw_status lw_set_string(lw_value *value, const char *text);

/* The same for text that is counted, and may hold NULs. */
LW_API lw_status lw_set_string_n(lw_value *value, const char *text, size_t length);

/* The text, NUL-terminated. It lasts until the value changes. */
LW_API const char *lw_get_string(const lw_value *value);
LW_API size_t lw_get_string_length(const lw_value *value);

/* Replaces the payload with a copy of the bytes. `.binary` data is a payload with NULL hooks. */
LW_API lw_status lw_set_payload(lw_value *value, const void *bytes, size_t length,
                                const lw_payload_hooks *hooks);

/* The payload's bytes, which last until it is replaced; NULL if there are none. `length` and
 * `hooks` may be NULL. */
LW_API void *lw_get_payload(const lw_value *value, size_t *length, const lw_payload_hooks **hooks);

/* Children count from 0, and belong to their parent. A child keeps its address until it is
 * removed, however its siblings come, go and move. */
LW_API size_t lw_child_count(const lw_value *value);

/* Adds blank children at the end, or removes them from there. */
LW_API lw_status lw_set_child_count(lw_value *value, size_t count);

/* NULL if there is no such child, or memory is short. */
LW_API lw_value *lw_child(lw_value *value, size_t index);

/* Inserts a blank child before `index`, which runs from 0 to the count. NULL on failure. */
LW_API lw_value *lw_insert_child(lw_value *value, size_t index);

/* These two ignore an index that is out of range. */
LW_API void lw_remove_child(lw_value *value, size_t index);
LW_API void lw_swap_children(lw_value *value, size_t first, size_t second);

/* Makes the value an object of the class "namespace.class", so that a plugin can call its methods
 * (see lw_define_method). NULL takes the class away. */
LW_API lw_status lw_set_class(lw_value *value, const char *name);

/* The same for an object that has not been initialised yet, so that its methods cannot be called.
 * lw_set_class ends that state, and copies keep it. */
LW_API lw_status lw_set_class_uninitialized(lw_value *value, const char *name);

/* False only for such an object, and for NULL. */
LW_API bool lw_is_initialized(const lw_value *value);

/* "" if the value has no class. */
LW_API const char *lw_get_class(const lw_value *value);

LW_END_DECLS

#endif
