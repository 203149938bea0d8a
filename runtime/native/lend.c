/* From values to a C function's arguments.
 *
 * A function gets at least the room that its prototype and its lengths call for. Where those are
 * missing or only guessed it gets much more. Text and structs stay in their values, since libraries
 * keep pointers to them. */
#include "runtime/native/loans.h"

#include "platform/memory.h"
#include "runtime/text.h"
#include "runtime/values/value_text.h"

#include <laneway/signals.h>

#include <inttypes.h>

enum {
    READING_SLACK = 256,
    WRITING_SLACK = PATH_MAX,
    GROWTH = 4, /* how many times its inputs an output may be */
    UNKNOWN_STRUCT = 65536,
    LARGEST_GUESS = 1 << 20
};

typedef struct bytes {
    const void *start;
    size_t size;
} bytes;

bool lw_refuse(const lw_lender *lender, size_t index, int code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *cause = lw_format_list(format, arguments);
    va_end(arguments);
    const lw_passing *parameter = &lender->binding->slots[index].as;
    char *words = cause ? lw_format("argument %zu (%s, %s) %s", index + 1, parameter->name,
                                    parameter->c.text, cause)
                        : NULL;
    if (lw_succeeded(words ? lw_set_string(lender->signal, words) : LW_NO_MEMORY))
        lw_set_int(lender->signal, code);
    lw_free(words);
    lw_free(cause);
    return false;
}

static bool convert(const lw_lender *lender, size_t index, const lw_value *value, lw_word *word)
{
    const lw_slot *slot = &lender->binding->slots[index];
    if (LW_LIKELY(lw_number_to_c(slot, value, word)))
        return true;
    if (slot->as.kind == LW_KIND_FLOAT)
        return lw_refuse(lender, index, LW_SIGNAL_OUT_OF_RANGE, "is out of a float's range");
    return lw_refuse(lender, index, LW_SIGNAL_OUT_OF_RANGE,
                     "is out of range: %" PRId64 " is not from %" PRId64 " to %" PRIu64,
                     word->integer, slot->least, (uint64_t)slot->least + slot->range);
}

size_t lw_stated_count(const lw_lender *lender, const lw_c_type *type)
{
    size_t count = type->count;
    for (unsigned left = type->lengths; left; left &= left - 1) {
        size_t index = (size_t)__builtin_ctz(left);
        int64_t length = lender->argv[index] ? lender->argv[index]->integer : 0;
        /* Many functions take -1 for "as far as the NUL". */
        if (length < 0 && lender->binding->slots[index].as.c.is_signed)
            return 0;
        if (__builtin_mul_overflow(count, (size_t)length, &count))
            return SIZE_MAX;
    }
    return type->sizing == LW_C_MAYBE_SIZED && count > LARGEST_GUESS ? 0 : count;
}

static bytes text_of(const lw_value *value)
{
    return value ? (bytes){lw_value_text(value), value->length} : (bytes){"", 0};
}

/* The payload, or else the text. */
static bytes bytes_of(const lw_value *value)
{
    bytes found = {0};
    if (value && value->holds & LW_HOLDS_PAYLOAD)
        found.start = lw_get_payload(value, &found.size, NULL);
    return found.size ? found : text_of(value);
}

static bool is_null(const lw_value *value)
{
    return LW_UNLIKELY(value->holds & LW_HOLDS_MEMBERS) && !value->integer &&
           strcmp(lw_get_class(value), LW_NULL_CLASS) == 0 && !bytes_of(value).size &&
           !lw_child_count(value);
}

static size_t larger(size_t one, size_t other)
{
    return one > other ? one : other;
}

/* How much room a buffer gets, which holds `given` bytes. */
static size_t room_for(const lw_lender *lender, const lw_c_type *type, const lw_loan *loan)
{
    size_t size = larger(loan->stated, loan->given);
    if (type->sizing == LW_C_SIZED && loan->stated)
        return size;
    if (type->is_const)
        return size + READING_SLACK;
    size_t inputs = 0;
    for (size_t i = 0; i < lender->binding->count; i++)
        if (lender->binding->slots[i].as.c.form != LW_C_POINTER)
            inputs += bytes_of(lender->argv[i]).size;
    return size + WRITING_SLACK + (inputs < LW_MAX_BYTES / (2 * GROWTH) ? GROWTH * inputs : inputs);
}

/* Zeros that last as long as the call. */
static void *borrow(lw_lender *lender, size_t size)
{
    size_t taken = (size + alignof(max_align_t) - 1) & -alignof(max_align_t);
    bool is_near = taken <= sizeof lender->near - lender->used;
    void *memory = is_near ? lender->near + lender->used : lw_frame_scratch(lw_top, size);
    lender->used += is_near ? taken : 0;
    return lw_succeeded(memory ? LW_OK : LW_NO_MEMORY) ? memset(memory, 0, size) : NULL;
}

static bool lend_copy(lw_lender *lender, lw_loan *loan, bytes original, size_t size)
{
    loan->start = borrow(lender, size + LW_GUARD);
    loan->size = size;
    loan->is_guarded = true;
    if (loan->start && original.start)
        memcpy(loan->start, original.start, original.size);
    return loan->start;
}

static bool lend_in_place(lw_loan *loan, bytes own)
{
    loan->start = (unsigned char *)own.start;
    loan->size = own.size;
    loan->in_place = true;
    return true;
}

static bool lend_bytes(lw_lender *lender, size_t index, bool is_text)
{
    const lw_passing *parameter = &lender->binding->slots[index].as;
    const lw_c_type *type = &parameter->c;
    lw_loan *loan = &lender->loans[index];
    bytes own = bytes_of(lender->argv[index]);
    loan->given = own.size;
    bool is_short = own.size < loan->stated;
    bool is_payload = own.start != lw_value_text(lender->argv[index]);
    bool is_bounded =
        !parameter->may_outgrow && (loan->stated || (type->sizing == LW_C_SIZED && !is_text));
    if (is_bounded && !is_short && (is_payload || type->is_const) && !(is_text && type->is_const))
        return lend_in_place(loan, own);
    if (is_short && type->is_const && type->sizing == LW_C_SIZED && !is_text)
        return lw_refuse(lender, index, LW_SIGNAL_INVALID_ARGUMENTS,
                         "has %zu bytes, but its length is given as %zu", own.size, loan->stated);
    return lend_copy(lender, loan, own, room_for(lender, type, loan));
}

/* Puts zeros after the value's text, up to and including the byte at `last`. */
static bool widen_text(lw_lender *lender, lw_value *value, size_t last)
{
    bytes own = text_of(value);
    char *room = lw_text_room(value, last);
    if (room) {
        memset(room + own.size, 0, last + 1 - own.size);
        return true;
    }
    lw_loan padded;
    if (!lend_copy(lender, &padded, own, last) ||
        !lw_succeeded(lw_text_store(value, (const char *)padded.start, last)))
        return false;
    lw_text_note_length(value, own.size);
    return true;
}

/* A string may be shorter than its length, as for strncmp, and is then padded with zeros. */
static bool lend_string(lw_lender *lender, size_t index)
{
    const lw_c_type *type = &lender->binding->slots[index].as.c;
    lw_loan *loan = &lender->loans[index];
    lw_value *value = lender->argv[index];
    bytes own = text_of(value);
    if (own.size == 0 && bytes_of(value).size > 0)
        return lend_bytes(lender, index, true);
    loan->given = own.size;
    if (type->is_const && loan->stated <= own.size + 1)
        return lend_in_place(loan, (bytes){own.start, own.size + 1});
    size_t size = room_for(lender, type, loan);
    if (type->is_const)
        return lend_copy(lender, loan, own, size);
    loan->is_guarded = true;
    return widen_text(lender, value, size + LW_GUARD) &&
           lend_in_place(loan, (bytes){lw_value_text(value), size + 1});
}

static bool lend_element(lw_lender *lender, size_t index, const lw_value *value, void *element)
{
    const lw_passing *parameter = &lender->binding->slots[index].as;
    lw_word word;
    if (parameter->kind == LW_KIND_STRING)
        word.pointer = (void *)lw_value_text(value);
    else if (!convert(lender, index, value, &word))
        return false;
    memcpy(element, &word, parameter->c.width);
    return true;
}

static bool lend_array(lw_lender *lender, size_t index)
{
    const lw_c_type *type = &lender->binding->slots[index].as.c;
    lw_loan *loan = &lender->loans[index];
    lw_value *value = lender->argv[index];
    size_t count = lw_child_count(value);
    loan->given = count * type->width;
    bool are_strings = lender->binding->slots[index].as.kind == LW_KIND_STRING;
    if (loan->given < loan->stated && type->is_const && (type->sizing == LW_C_SIZED || are_strings))
        return lw_refuse(lender, index, LW_SIGNAL_INVALID_ARGUMENTS,
                         "has %zu elements, but its length is given as %zu", count,
                         loan->stated / type->width);
    if (!lend_copy(lender, loan, (bytes){0}, room_for(lender, type, loan) & -(size_t)type->width))
        return false;
    for (size_t i = 0; i < count; i++) {
        const lw_value *child = lw_child(value, i);
        if (!lw_succeeded(child ? LW_OK : LW_NO_MEMORY) ||
            !lend_element(lender, index, child, loan->start + i * type->width))
            return false;
    }
    return true;
}

/* A `char **` starts at the address that it was last given, or else at its own text. */
static bool lend_reference(lw_lender *lender, size_t index)
{
    const lw_passing *parameter = &lender->binding->slots[index].as;
    lw_value *value = lender->argv[index];
    lw_word word = {.integer = value->integer};
    if (parameter->kind == LW_KIND_STRING && !word.integer && value->length) {
        if (!widen_text(lender, value, larger(value->length, lender->loans[index].stated)))
            return false;
        word.pointer = (void *)lw_value_text(value);
    } else if (parameter->kind != LW_KIND_STRING && parameter->kind != LW_KIND_OBJECT &&
               !convert(lender, index, value, &word)) {
        return false;
    }
    return lend_copy(lender, &lender->loans[index], (bytes){&word, parameter->c.width},
                     parameter->c.width);
}

/* A length that seems to be in bytes may count structs after all, so the room suits both, unless
 * the structs would be too many for that to be likely. */
static size_t struct_room(const lw_lender *lender, const lw_c_type *type)
{
    enum { UNKNOWN_ELEMENT = 256 };
    size_t one = type->count ? type->count : UNKNOWN_STRUCT;
    if (!type->lengths)
        return one;
    size_t length = lw_stated_count(lender, &(lw_c_type){.count = 1, .lengths = type->lengths});
    if (length > LW_MAX_BYTES)
        return length;
    size_t all = length * (type->count ? type->count : UNKNOWN_ELEMENT);
    return larger(one, type->sizing == LW_C_SIZED || all <= LARGEST_GUESS ? all : length);
}

static bool lend_struct(lw_lender *lender, size_t index)
{
    const lw_passing *parameter = &lender->binding->slots[index].as;
    lw_loan *loan = &lender->loans[index];
    lw_value *value = lender->argv[index];
    if (parameter->is_handle)
        return lw_refuse(lender, index, LW_SIGNAL_INVALID_ARGUMENTS,
                         "must be a pointer that another call has returned");
    bytes own = bytes_of(value);
    size_t size = struct_room(lender, &parameter->c);
    if (size > LW_MAX_BYTES)
        return lw_refuse(lender, index, LW_SIGNAL_OUT_OF_RANGE, "would need more than %d bytes",
                         LW_MAX_BYTES);
    if (own.size >= size && own.start != lw_value_text(value))
        return lend_in_place(loan, own);
    if (parameter->c.is_const && !parameter->c.count && !parameter->c.lengths && own.size)
        size = own.size + READING_SLACK;
    if (!lend_copy(lender, loan, own, larger(size, own.size)))
        return false;
    if (parameter->c.is_const)
        return true;
    loan->is_guarded = false;
    return lw_succeeded(lw_set_payload(value, loan->start, loan->size, NULL)) &&
           lend_in_place(loan, bytes_of(value));
}

/* Making room for one would move what the other had been lent. */
static bool is_written_twice(const lw_lender *lender, size_t index)
{
    const lw_slot *slots = lender->binding->slots;
    for (size_t i = 0; i < index; i++)
        if (lender->argv[i] == lender->argv[index] && !slots[i].as.c.is_const &&
            (slots[i].as.c.form != LW_C_REFERENCE || slots[index].as.c.form != LW_C_REFERENCE ||
             slots[i].as.kind == LW_KIND_STRING))
            return true;
    return false;
}

static bool lend_memory(lw_lender *lender, size_t index)
{
    const lw_c_type *type = &lender->binding->slots[index].as.c;
    if (!type->is_const && is_written_twice(lender, index))
        return lw_refuse(lender, index, LW_SIGNAL_INVALID_ARGUMENTS,
                         "is the same value as another that the function writes to");
    if (type->form == LW_C_POINTER)
        return lend_struct(lender, index);

    size_t count = lw_stated_count(lender, type);
    size_t width = type->form == LW_C_ARRAY ? type->width : 1;
    if (count > LW_MAX_BYTES || count * width > LW_MAX_BYTES)
        return lw_refuse(lender, index, LW_SIGNAL_OUT_OF_RANGE,
                         "has its length given as %zu, which is more than %d bytes", count,
                         LW_MAX_BYTES);
    lender->loans[index].stated = count * width;
    if (type->form == LW_C_REFERENCE)
        return lend_reference(lender, index);
    if (type->form == LW_C_STRING)
        return lend_string(lender, index);
    return type->form == LW_C_BYTES ? lend_bytes(lender, index, false) : lend_array(lender, index);
}

static bool lend_one(lw_lender *lender, size_t index, lw_word *word)
{
    const lw_passing *parameter = &lender->binding->slots[index].as;
    lw_c_form form = parameter->c.form;
    const lw_value *value = lender->argv[index];
    lw_loan *loan = &lender->loans[index];
    *loan = (lw_loan){0};
    if (form == LW_C_NUMBER)
        return convert(lender, index, value, word);

    /* For a pointer to a pointer, a null value is what it points to. */
    bool leads_to_pointer = form == LW_C_REFERENCE && (parameter->kind == LW_KIND_STRING ||
                                                       parameter->kind == LW_KIND_OBJECT);
    word->integer = 0;
    if (!value || (!leads_to_pointer && is_null(value)))
        return true;
    word->integer = value->integer;
    if (value->integer && (form == LW_C_POINTER || (form == LW_C_BYTES && !value->holds)))
        return true;
    bool lent = lend_memory(lender, index);
    word->pointer = loan->start;
    return lent;
}

/* What is written to goes first, since making room may move what is also to be read. */
bool lw_lend(lw_lender *lender, lw_word *words)
{
    const lw_slot *slots = lender->binding->slots;
    size_t count = lender->binding->count;
    for (size_t i = 0; i < count; i++)
        if (!slots[i].as.c.is_const && !lend_one(lender, i, &words[slots[i].place]))
            return false;
    for (size_t i = 0; i < count; i++)
        if (slots[i].as.c.is_const && !lend_one(lender, i, &words[slots[i].place]))
            return false;
    return true;
}
