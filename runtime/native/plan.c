#include "runtime/native/plan.h"

#include "runtime/text.h"

#include <stdio.h>

enum { NONE = LW_MAX_C_PARAMETERS };

static const char *bare(const char *name)
{
    return name + strspn(name, "_");
}

static bool has_ending(const char *name, const char *endings)
{
    size_t length = strlen(name);
    for (size_t each; *endings; endings += each + 1) {
        each = strcspn(endings, " ");
        if (each <= length && lw_spells(endings, each, name + length - each))
            return true;
    }
    return false;
}

static unsigned depth_of(const lw_ctype *type)
{
    return type->pointers + type->is_array;
}

static bool is_number(const lw_ctype *type)
{
    return type->base >= LW_BASE_BOOL && type->base <= LW_BASE_REAL;
}

static bool is_named_as_length(const char *name)
{
    bool is_count = *name == 'n' && name[1] >= 'A' && name[1] <= 'Z';
    return is_count || strncmp(name, "num_", 4) == 0 || strncmp(name, "n_", 2) == 0 ||
           lw_is_among(name, "n N cb num argc nmemb nelem nitems nbyte nel room ") ||
           has_ending(name, "len length lenp size sizep siz sz count cnt bytes cap capacity max ");
}

/* A length may be passed by reference, for the function to say how much it used. */
static bool is_length(const lw_declared *parameter)
{
    const lw_ctype *type = &parameter->type;
    return type->base == LW_BASE_INTEGER && !type->is_array && type->pointers <= (type->size > 1) &&
           (type->is_length || is_named_as_length(bare(parameter->name)));
}

static bool is_buffer(const lw_declared *parameter)
{
    const lw_ctype *type = &parameter->type;
    return depth_of(type) == 1 && (is_number(type) || type->base == LW_BASE_VOID) &&
           !is_length(parameter);
}

static bool is_string_list(const lw_declared *parameter)
{
    const lw_ctype *type = &parameter->type;
    return type->base == LW_BASE_CHAR && depth_of(type) == 2 &&
           (type->is_array || (type->consts & 2) ||
            lw_is_among(bare(parameter->name), "argv envp "));
}

static size_t find_integer(const lw_prototype *prototype, const char *name)
{
    for (size_t i = 0; i < prototype->count; i++) {
        const lw_declared *each = &prototype->parameters[i];
        if (each->type.base == LW_BASE_INTEGER && each->type.pointers <= 1 &&
            !each->type.is_array && strcmp(each->name, name) == 0)
            return i;
    }
    return NONE;
}

/* Reads [26], [n], [.n], [*.length] and [.size * .nmemb]. Of [strlen(.dest) + .n + 1] it takes the
 * parameters, as likely. */
static void read_bound(lw_c_type *c, const lw_prototype *prototype, const lw_ctype *type)
{
    bool is_product = true;
    for (const lw_token *each = type->bound ? type->bound + 1 : NULL;
         each && each < type->bound->last; each++) {
        size_t index = each->kind == LW_TOKEN_WORD ? find_integer(prototype, each->text) : NONE;
        if (index != NONE)
            c->lengths |= 1U << index;
        else
            is_product &= lw_is_among(each->text, ". * static const ");
    }
    c->count = type->count ? type->count : c->lengths != 0;
    if (c->count)
        c->sizing = type->count || is_product ? LW_C_SIZED : LW_C_LIKELY_SIZED;
}

/* The first length after the buffer, or else the last before it. */
static void guess_length(lw_c_type *c, const lw_prototype *prototype, size_t index)
{
    const lw_declared *all = prototype->parameters;
    size_t found = NONE;
    for (size_t i = 0; i < prototype->count && (found == NONE || found < index); i++)
        if (is_length(&all[i]) && (i == index + 1 || !all[i].type.pointers))
            found = i;
    size_t next = index + 1;
    if (found == NONE && next < prototype->count && !*all[next].name &&
        all[next].type.base == LW_BASE_INTEGER && !depth_of(&all[next].type) && c->width == 1) {
        c->sizing = LW_C_MAYBE_SIZED;
        found = next;
    } else if (found != NONE) {
        c->sizing = found == next ? LW_C_SIZED : LW_C_LIKELY_SIZED;
    } else {
        return;
    }
    c->count = 1;
    c->lengths = 1U << found;
    /* As in fread. */
    if (found + 1 < prototype->count && all[index].type.base == LW_BASE_VOID &&
        is_length(&all[found + 1]) && !all[found + 1].type.pointers &&
        (lw_is_among(bare(all[found].name), "size nmemb nitems count ") || !*all[found].name) &&
        (lw_is_among(bare(all[found + 1].name), "size nmemb nitems count n ") ||
         !*all[found + 1].name))
        c->lengths |= 2U << found;
}

/* Whether a pointer to a number leads to several. One that is only written to, in a function with
 * no other sign of arrays, is taken for a result. */
static bool is_number_array(const lw_c_type *c, const lw_prototype *prototype, size_t index)
{
    const lw_ctype *type = &prototype->parameters[index].type;
    if (type->is_array || c->sizing == LW_C_SIZED || (type->name && strstr(type->name, "char")))
        return true;
    for (size_t i = 0; c->sizing == LW_C_LIKELY_SIZED && i < prototype->count; i++) {
        const lw_declared *other = &prototype->parameters[i];
        if (is_buffer(other) && other->type.size <= 1)
            return false;
    }
    return c->sizing == LW_C_LIKELY_SIZED;
}

static lw_kind number_kind(lw_base base)
{
    return base == LW_BASE_REAL   ? LW_KIND_FLOAT
           : base == LW_BASE_BOOL ? LW_KIND_BOOLEAN
                                  : LW_KIND_INT;
}

/* As a number, or else as an opaque pointer. */
static lw_passing plain_passing(const lw_declared *declared)
{
    const lw_ctype *type = &declared->type;
    unsigned depth = depth_of(type);
    bool is_record = !is_number(type) && type->base != LW_BASE_VOID && type->name;
    lw_passing made = {.c = {.text = declared->text,
                             .target = is_record ? type->name : "",
                             .form = depth ? LW_C_POINTER : LW_C_NUMBER,
                             .width = is_number(type) && depth < 2 ? (unsigned)type->size : 1,
                             .is_signed = type->is_signed,
                             .is_const = depth == 0 || (type->consts >> (depth - 1) & 1)},
                       .kind = LW_KIND_OBJECT,
                       .name = bare(declared->name),
                       .is_handle = type->base == LW_BASE_HANDLE};
    if (depth == 0)
        made.kind = type->base == LW_BASE_VOID ? LW_KIND_VOID : number_kind(type->base);
    return made;
}

static void pass_as(lw_passing *made, lw_c_form form, lw_kind kind)
{
    made->c.form = form;
    made->kind = kind;
}

static void plan_buffer(lw_passing *made, const lw_prototype *prototype, size_t index)
{
    const lw_ctype *type = &prototype->parameters[index].type;
    lw_c_type sized = made->c;
    read_bound(&sized, prototype, type);
    bool is_whole_string = type->base == LW_BASE_CHAR && made->c.is_const &&
                           has_ending(made->name, "path name file format fmt mode ");
    if (sized.sizing == LW_C_UNSIZED && !is_whole_string)
        guess_length(&sized, prototype, index);

    bool is_void = type->base == LW_BASE_VOID;
    if (is_void && !type->is_array && sized.sizing < LW_C_LIKELY_SIZED)
        return;
    if (type->base == LW_BASE_CHAR)
        pass_as(made, depth_of(type) == 1 ? LW_C_STRING : LW_C_ARRAY, LW_KIND_STRING);
    else if (is_void || (type->base == LW_BASE_INTEGER && type->size == 1))
        pass_as(made, LW_C_BYTES, LW_KIND_BINARY);
    else if (is_number_array(&sized, prototype, index))
        pass_as(made, LW_C_ARRAY, number_kind(type->base));
    else
        pass_as(made, LW_C_REFERENCE, number_kind(type->base));
    sized.form = made->c.form;
    if (sized.form != LW_C_REFERENCE)
        made->c = sized;
    made->may_outgrow = !sized.is_const && sized.sizing == LW_C_LIKELY_SIZED;
}

/* What follows may count structs, as for poll, or bytes, as for crypt_rn. */
static void plan_struct(lw_c_type *c, const lw_prototype *prototype, size_t index)
{
    const lw_declared *parameter = &prototype->parameters[index];
    const lw_ctype *type = &parameter->type;
    c->count = type->count ? type->size * type->count : type->size;
    c->count = c->count <= LW_MAX_BYTES ? c->count : 0;
    if (type->base == LW_BASE_HANDLE || index + 1 == prototype->count || !is_length(parameter + 1))
        return;
    c->lengths = 2U << index;
    bool counts_bytes = has_ending(parameter[1].name, "size sz bytes len length ");
    c->sizing = counts_bytes ? LW_C_LIKELY_SIZED : LW_C_SIZED;
}

static lw_passing plan_parameter(const lw_prototype *prototype, size_t index)
{
    const lw_declared *parameter = &prototype->parameters[index];
    const lw_ctype *type = &parameter->type;
    lw_passing made = plain_passing(parameter);
    unsigned depth = depth_of(type);
    if (is_buffer(parameter) || is_string_list(parameter))
        plan_buffer(&made, prototype, index);
    else if (depth == 1 && is_number(type))
        pass_as(&made, LW_C_REFERENCE, LW_KIND_INT);
    else if (depth == 1)
        plan_struct(&made.c, prototype, index);
    else if (depth > 1 && !type->is_array)
        pass_as(&made, LW_C_REFERENCE,
                depth == 2 && type->base == LW_BASE_CHAR ? LW_KIND_STRING : LW_KIND_OBJECT);
    /* As in iconv, the length is that of the text that it leads to. */
    if (made.c.form == LW_C_REFERENCE && made.kind == LW_KIND_STRING &&
        index + 1 < prototype->count && is_length(parameter + 1))
        guess_length(&made.c, prototype, index);
    if (depth > 1 && made.c.form != LW_C_POINTER)
        made.c.width = sizeof(void *);
    return made;
}

static lw_passing plan_result(const lw_declared *result)
{
    const lw_ctype *type = &result->type;
    lw_passing made = plain_passing(result);
    /* Typedefs such as uint8_t are for bytes; `const unsigned char *` alone is text. */
    bool is_text = type->base == LW_BASE_CHAR ||
                   (type->base == LW_BASE_INTEGER && type->size == 1 && made.c.is_const &&
                    (!type->name || strcasestr(type->name, "char")));
    if (type->pointers == 1 && is_text)
        pass_as(&made, LW_C_STRING, LW_KIND_STRING);
    else if (type->pointers == 1 && type->is_plain)
        made.c.count = type->size;
    return made;
}

/* Says why the type cannot be passed, if it cannot. */
static bool find_obstacle(lw_plan *plan, const lw_declared *declared, const char *place)
{
    const lw_ctype *type = &declared->type;
    const char *what = NULL;
    if (depth_of(type) > (type->base == LW_BASE_FUNCTION))
        return false;
    if (type->base == LW_BASE_FUNCTION)
        what = "a function pointer, and callbacks are not supported; declare it as void * to pass "
               "NULL or an address";
    else if (type->base == LW_BASE_STRUCT || type->base == LW_BASE_HANDLE)
        what = "a struct or union by value, which is not supported";
    else if (type->base == LW_BASE_EXOTIC)
        what = "of a type that is not supported";
    else if (type->base == LW_BASE_UNKNOWN)
        what = "of an unknown type; give one typedef for it ahead of the prototype";
    else
        return false;
    bool is_hidden = type->name && !strstr(declared->text, type->name);
    snprintf(plan->obstacle, sizeof plan->obstacle, "%s (%.150s%s%.60s) is %s", place,
             declared->text, is_hidden ? ", which is " : "", is_hidden ? type->name : "", what);
    return true;
}

void lw_plan_make(lw_plan *plan, const lw_prototype *prototype)
{
    *plan = (lw_plan){.name = prototype->name, .prototype = prototype->text};
    if (prototype->flaw) {
        snprintf(plan->obstacle, sizeof plan->obstacle, "%s", prototype->flaw);
        return;
    }
    if (find_obstacle(plan, &prototype->result, "its result"))
        return;
    plan->result = plan_result(&prototype->result);
    for (; plan->count < prototype->count; plan->count++) {
        char place[32];
        snprintf(place, sizeof place, "parameter %zu", plan->count + 1);
        if (find_obstacle(plan, &prototype->parameters[plan->count], place))
            return;
        plan->parameters[plan->count] = plan_parameter(prototype, plan->count);
    }
}
