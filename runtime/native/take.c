/* From what a C function returned and wrote, to values. All this is inside the call's gate. */
#include "runtime/native/loans.h"

#include "runtime/values/value_text.h"

#include <laneway/signals.h>

static bool set_null(lw_value *value)
{
    lw_value_clear(value);
    return lw_succeeded(lw_set_class(value, LW_NULL_CLASS));
}

static bool is_within(const void *pointer, const void *start, size_t size)
{
    return start && (uintptr_t)pointer - (uintptr_t)start < size;
}

/* The loan that the pointer leads into, or NULL. */
static const lw_loan *loan_of(const lw_lender *lender, const void *pointer)
{
    for (size_t i = 0; lender->argv && i < lender->binding->count; i++)
        if (is_within(pointer, lender->loans[i].start, lender->loans[i].size))
            return &lender->loans[i];
    return NULL;
}

static size_t rest_of(const lw_loan *loan, const void *pointer)
{
    return loan->size - (size_t)((const unsigned char *)pointer - loan->start);
}

static bool set_text(const lw_lender *lender, lw_value *value, const char *text)
{
    const lw_loan *loan = loan_of(lender, text);
    size_t length = loan ? strnlen(text, rest_of(loan, text)) : strlen(text);
    return lw_succeeded(lw_set_string_n(value, text, length));
}

/* What was given or stated, and whatever the function wrote beyond that. */
static size_t extent_of(const lw_c_type *type, const lw_loan *loan)
{
    if (loan->in_place)
        return loan->size;
    size_t least = type->sizing >= LW_C_LIKELY_SIZED || !loan->given ? loan->stated : 0;
    least = least > loan->given ? least : loan->given;
    size_t extent = loan->size;
    for (uint64_t word; extent >= least + sizeof word; extent -= sizeof word) {
        memcpy(&word, loan->start + extent - sizeof word, sizeof word);
        if (word)
            break;
    }
    while (extent > least && loan->start[extent - 1] == 0)
        extent--;
    return extent;
}

bool lw_take_pointer(const lw_lender *lender, void *pointer, lw_value *result)
{
    const lw_c_type *type = &lender->binding->result.as.c;
    if (!pointer)
        return set_null(result);
    const lw_loan *loan = loan_of(lender, pointer);
    if (type->form == LW_C_STRING) {
        /* It may be the caller's to free. */
        result->integer = type->is_const || loan ? 0 : (intptr_t)pointer;
        return loan ? set_text(lender, result, pointer)
                    : lw_succeeded(lw_text_store(result, pointer, strlen(pointer)));
    }
    if (loan) {
        size_t offset = loan->size - rest_of(loan, pointer);
        size_t extent = extent_of(&lender->binding->slots[loan - lender->loans].as.c, loan);
        return lw_succeeded(
            lw_set_payload(result, pointer, extent > offset ? extent - offset : 0, NULL));
    }
    if (type->count)
        return lw_succeeded(lw_set_payload(result, pointer, type->count, NULL));
    result->integer = (intptr_t)pointer;
    return true;
}

static void take_number(const lw_slot *slot, lw_value *value, const void *element)
{
    lw_word word = {0};
    memcpy(&word, element, slot->as.c.width);
    lw_number_from_c(slot, word, value);
}

/* A `char **` keeps the address too, for the next call, unless that is in its own text. */
static bool take_reference(const lw_lender *lender, size_t index)
{
    const lw_slot *slot = &lender->binding->slots[index];
    lw_value *value = lender->argv[index];
    if (slot->as.kind != LW_KIND_STRING && slot->as.kind != LW_KIND_OBJECT) {
        take_number(slot, value, lender->loans[index].start);
        return true;
    }
    const char *pointer;
    memcpy(&pointer, lender->loans[index].start, sizeof pointer);
    if (!pointer)
        return set_null(value);
    bool is_own = is_within(pointer, lw_get_string(value), lw_get_string_length(value) + 1);
    const lw_loan *loan = loan_of(lender, pointer);
    /* Even the address that it held before may lead to other text now. */
    lw_set_int(value, is_own || (loan && !loan->in_place) ? 0 : (intptr_t)pointer);
    return (slot->as.kind != LW_KIND_STRING || set_text(lender, value, pointer)) &&
           lw_succeeded(lw_set_class(value, NULL));
}

/* A length that is passed by reference now says how much of the buffer was used. */
static size_t used_size(const lw_lender *lender, size_t index)
{
    const lw_c_type *type = &lender->binding->slots[index].as.c;
    const lw_loan *loan = &lender->loans[index];
    size_t stated = lw_stated_count(lender, type);
    bool has_shrunk = type->sizing == LW_C_SIZED && stated < loan->stated / type->width;
    return has_shrunk ? stated * type->width : extent_of(type, loan);
}

static bool take_array(const lw_lender *lender, size_t index)
{
    const lw_slot *slot = &lender->binding->slots[index];
    lw_value *value = lender->argv[index];
    size_t width = slot->as.c.width;
    size_t count = (used_size(lender, index) + width - 1) / width;
    if (!lw_succeeded(lw_set_child_count(value, count)))
        return false;
    for (size_t i = 0; i < count; i++) {
        lw_value *child = lw_child(value, i);
        if (!child)
            return lw_succeeded(LW_NO_MEMORY);
        take_number(slot, child, lender->loans[index].start + i * width);
    }
    return true;
}

static bool take_buffer(const lw_lender *lender, size_t index)
{
    const lw_passing *parameter = &lender->binding->slots[index].as;
    const lw_loan *loan = &lender->loans[index];
    lw_value *value = lender->argv[index];
    const char *start = (const char *)loan->start;
    if (parameter->c.form == LW_C_ARRAY)
        return parameter->kind == LW_KIND_STRING || take_array(lender, index);
    if (start == lw_value_text(value)) {
        /* What follows the NUL stays where it is, for such as strtok. */
        lw_text_note_length(value, strnlen(start, loan->size));
        return true;
    }
    size_t size = used_size(lender, index);
    return (loan->in_place && size == loan->size) ||
           lw_succeeded(lw_set_payload(value, start, size, NULL));
}

bool lw_refuse_overrun(const lw_binding *binding, lw_value *signal, size_t index, size_t size)
{
    return lw_refuse(&(lw_lender){.binding = binding, .signal = signal}, index,
                     LW_SIGNAL_OUT_OF_RANGE,
                     "was overrun: the function wrote more than %zu bytes; declare its size, as in "
                     "`int numbers[2]` or `char buf[.size]`",
                     size);
}

static bool is_overrun(const lw_loan *loan)
{
    static const unsigned char zeros[LW_GUARD];
    return loan->is_guarded && memcmp(loan->start + loan->size, zeros, LW_GUARD) != 0;
}

/* References go first: they may point into a buffer, or give its length. */
bool lw_take_back(const lw_lender *lender)
{
    const lw_slot *slots = lender->binding->slots;
    size_t count = lender->binding->count;
    for (size_t i = 0; i < count; i++)
        if (!slots[i].as.c.is_const && is_overrun(&lender->loans[i])) {
            /* A text must end where its value says. */
            if (lender->loans[i].in_place)
                lw_set_string(lender->argv[i], "");
            return lw_refuse_overrun(lender->binding, lender->signal, i, lender->loans[i].size);
        }
    bool taken = true;
    for (size_t i = 0; i < count; i++)
        if (!slots[i].as.c.is_const && lender->loans[i].start &&
            slots[i].as.c.form == LW_C_REFERENCE)
            taken &= take_reference(lender, i);
    for (size_t i = 0; i < count; i++)
        if (!slots[i].as.c.is_const && lender->loans[i].start &&
            slots[i].as.c.form != LW_C_REFERENCE && slots[i].as.c.form != LW_C_POINTER)
            taken &= take_buffer(lender, i);
    return taken;
}
