#include "runtime/methods.h"

#include "platform/memory.h"

#include <string.h>

/* A plugin can spell a descriptor in any number of ways, so past this many the memory starts anew.
 */
enum { BUCKETS = 256, MOST_REMEMBERED = 4096 };

typedef struct lw_remembered {
    struct lw_remembered *next;
    lw_proc *proc;
    const char *descriptor; /* after the class's name */
    char class_name[];
} lw_remembered;

/* A word at a time, since this is on the way of every callback. */
static uint64_t mix(uint64_t hash, const char *text)
{
    size_t length = strlen(text);
    uint64_t word = 0;
    if (length < sizeof word)
        for (size_t i = 0; i < length; i++)
            hash = hash * 31 + (unsigned char)text[i];
    for (size_t at = 0; length >= sizeof word && at < length; at += sizeof word) {
        memcpy(&word, text + (at + sizeof word < length ? at : length - sizeof word), sizeof word);
        hash = (hash ^ (hash >> 32) ^ word) * UINT64_C(0x9E3779B97F4A7C15);
    }
    return hash;
}

static lw_remembered **bucket_of(const lw_methods *methods, const char *class_name,
                                 const char *descriptor)
{
    return &methods->buckets[(mix(mix(0, class_name), descriptor) >> 56) % BUCKETS];
}

lw_proc *lw_methods_recall(const lw_methods *methods, const char *class_name,
                           const char *descriptor)
{
    const lw_remembered *method =
        methods->buckets ? *bucket_of(methods, class_name, descriptor) : NULL;
    while (method && (strcmp(method->descriptor, descriptor) != 0 ||
                      strcmp(method->class_name, class_name) != 0))
        method = method->next;
    return method ? method->proc : NULL;
}

void lw_methods_remember(lw_methods *methods, const char *class_name, const char *descriptor,
                         lw_proc *proc)
{
    if (methods->count == MOST_REMEMBERED)
        lw_methods_forget(methods);
    if (!methods->buckets)
        methods->buckets = lw_allocate_zeroed(BUCKETS, sizeof *methods->buckets);
    size_t size = sizeof(lw_remembered) + strlen(class_name) + strlen(descriptor) + 2;
    lw_remembered *method = methods->buckets ? lw_allocate(size) : NULL;
    if (!method)
        return;
    char *descriptor_copy = stpcpy(method->class_name, class_name) + 1;
    stpcpy(descriptor_copy, descriptor);
    lw_remembered **bucket = bucket_of(methods, class_name, descriptor);
    method->next = *bucket;
    method->proc = proc;
    method->descriptor = descriptor_copy;
    *bucket = method;
    methods->count++;
}

void lw_methods_forget(lw_methods *methods)
{
    for (size_t i = 0; methods->buckets && i < BUCKETS; i++) {
        for (lw_remembered *method; (method = methods->buckets[i]);) {
            methods->buckets[i] = method->next;
            lw_free(method);
        }
    }
    lw_free(methods->buckets);
    *methods = (lw_methods){0};
}
