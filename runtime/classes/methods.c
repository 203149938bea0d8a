#include "runtime/classes/methods.h"

#include "platform/compiler.h"
#include "platform/memory.h"

#include <string.h>

/* A plugin can spell a descriptor in any number of ways, so past this many the memory starts anew.
 */
enum { FEWEST_BUCKETS = 16, MOST_REMEMBERED = 65536 };

typedef struct lw_remembered {
    struct lw_remembered *next;
    lw_proc *proc;
    uint32_t hash;
    lw_role role;
    const char *member; /* after the class's name */
    char class_name[];
} lw_remembered;

static uint64_t mix_word(uint64_t hash, uint64_t word)
{
    return (hash ^ (hash >> 32) ^ word) * UINT64_C(0x9E3779B97F4A7C15);
}

/* A word at a time, since this is on the way of callbacks. */
static uint64_t mix(uint64_t hash, const char *text)
{
    size_t length = strlen(text);
    uint64_t word = 0;
    if (length < sizeof word) {
        for (size_t i = 0; i < length; i++)
            word = word << 8 | (unsigned char)text[i];
        return mix_word(hash, word);
    }
    for (size_t at = 0; at < length; at += sizeof word) {
        memcpy(&word, text + (at + sizeof word < length ? at : length - sizeof word), sizeof word);
        hash = mix_word(hash, word);
    }
    return hash;
}

/* Only the top bits of a product depend on all of the last word, so they are mixed once more. */
static uint32_t hash_of(lw_role role, const char *class_name, const char *member)
{
    return (uint32_t)(mix_word(mix(mix(role, class_name), member), 0) >> 32);
}

static lw_remembered **bucket_of(const lw_methods *methods, uint32_t hash)
{
    return &methods->buckets[hash & (methods->bucket_count - 1)];
}

static bool is_for(const lw_remembered *method, lw_role role, const char *class_name,
                   const char *member)
{
    return method->role == role && strcmp(method->member, member) == 0 &&
           strcmp(method->class_name, class_name) == 0;
}

lw_proc *lw_methods_recall(lw_methods *methods, lw_role role, const char *class_name,
                           const char *member)
{
    if (LW_LIKELY(methods->latest && is_for(methods->latest, role, class_name, member)))
        return methods->latest->proc;
    uint32_t hash = hash_of(role, class_name, member);
    const lw_remembered *method = methods->buckets ? *bucket_of(methods, hash) : NULL;
    while (method && (method->hash != hash || !is_for(method, role, class_name, member)))
        method = method->next;
    methods->latest = method;
    return method ? method->proc : NULL;
}

static void place(lw_methods *methods, lw_remembered *method)
{
    lw_remembered **bucket = bucket_of(methods, method->hash);
    method->next = *bucket;
    *bucket = method;
    methods->count++;
}

/* Leaves `from` empty. With no `to`, the methods are freed. */
static void move_all(lw_methods *from, lw_methods *to)
{
    for (size_t i = 0; from->buckets && i < from->bucket_count; i++) {
        for (lw_remembered *method; (method = from->buckets[i]);) {
            from->buckets[i] = method->next;
            if (to)
                place(to, method);
            else
                lw_free(method);
        }
    }
    lw_free(from->buckets);
    *from = (lw_methods){0};
}

static bool grow(lw_methods *methods)
{
    lw_methods larger = {.bucket_count =
                             methods->buckets ? 2 * methods->bucket_count : FEWEST_BUCKETS};
    larger.buckets = lw_allocate_zeroed(larger.bucket_count, sizeof(lw_remembered *));
    if (!larger.buckets)
        return false;
    move_all(methods, &larger);
    *methods = larger;
    return true;
}

void lw_methods_remember(lw_methods *methods, lw_role role, const char *class_name,
                         const char *member, lw_proc *proc)
{
    if (methods->count == MOST_REMEMBERED)
        lw_methods_forget(methods);
    if (2 * methods->count >= methods->bucket_count && !grow(methods))
        return;
    lw_remembered *method = lw_allocate(sizeof *method + strlen(class_name) + strlen(member) + 2);
    if (!method)
        return;
    char *member_copy = stpcpy(method->class_name, class_name) + 1;
    stpcpy(member_copy, member);
    method->proc = proc;
    method->role = role;
    method->hash = hash_of(role, class_name, member);
    method->member = member_copy;
    place(methods, method);
}

void lw_methods_forget(lw_methods *methods)
{
    move_all(methods, NULL);
}
