#include "runtime/native/prototypes.h"

#include "platform/memory.h"
#include "runtime/native/parser.h"

typedef struct reader {
    lw_parser parser;
    char *room; /* for the texts of one prototype */
    char *out;
    lw_prototype_found *found;
    void *data;
    lw_status status; /* of the latest report */
} reader;

/* A run of tokens. */
typedef struct span {
    const lw_token *first;
    const lw_token *end;
} span;

static bool wants_blank(char before, const lw_token *token)
{
    if (before == ',' || before == ';')
        return true;
    bool is_pointer = lw_token_is(token + lw_token_is(token, "("), "*");
    return !strchr("(*[.", before) && (token->kind != LW_TOKEN_MARK || is_pointer);
}

/* Adds the tokens, but for `omitted`, to the text that began at `start`. */
static void spell(reader *r, const char *start, span tokens, const lw_token *omitted)
{
    for (const lw_token *each = tokens.first; each < tokens.end; each++) {
        if (each->is_noise || each == omitted)
            continue;
        if (r->out > start && wants_blank(r->out[-1], each))
            *r->out++ = ' ';
        r->out = stpcpy(r->out, each->text);
    }
}

static const char *keep_text(reader *r, span head, span tail, const lw_token *omitted)
{
    const char *start = r->out;
    spell(r, start, head, omitted);
    spell(r, start, tail, omitted);
    *r->out++ = '\0';
    return start;
}

/* In `char *NAME UNUSED` the last word would be taken for the name, which does no harm. */
static bool parse_parameter(reader *r, lw_declared *parameter)
{
    lw_parser *p = &r->parser;
    const lw_token *first = p->at;
    lw_specifiers specifiers;
    lw_declarator found;
    if (!lw_parse_specifiers(p, &specifiers) || !lw_parse_declarator(p, specifiers.type, &found))
        return false;
    *parameter =
        (lw_declared){found.name ? found.name->text : "",
                      keep_text(r, (span){first, p->at}, (span){0}, found.name), found.type};
    while (lw_is_macro(p, p->at))
        p->at = lw_past_macro(p->at);
    return true;
}

static bool is_void(const lw_ctype *type)
{
    return type->base == LW_BASE_VOID && !type->pointers && !type->is_array;
}

static bool parse_parameters(reader *r, lw_token *open, lw_prototype *prototype)
{
    lw_parser *p = &r->parser;
    p->at = open + 1;
    if (p->at == open->last)
        return true;
    do {
        if (lw_token_is(p->at, "..."))
            prototype->flaw = "it is variadic, and varargs (...) are not supported; declare the "
                              "parameters that you will pass in their place";
        else if (prototype->count == LW_MAX_C_PARAMETERS)
            prototype->flaw =
                "more than " LW_QUOTE(LW_MAX_C_PARAMETERS) " parameters are not supported";
        if (prototype->flaw)
            return true;
        lw_declared *next = &prototype->parameters[prototype->count];
        if (!parse_parameter(r, next))
            return false;
        if (is_void(&next->type))
            return (prototype->count == 0 && p->at == open->last) ||
                   lw_parser_expect(p, "a parameter that is not void");
        /* Newer manual pages declare a length ahead of its buffer, and then again. */
        prototype->count = lw_token_is(p->at, ";") ? 0 : prototype->count + 1;
    } while (lw_parser_accept(p, ",") || lw_parser_accept(p, ";"));
    return p->at == open->last || lw_parser_expect(p, "a comma or a closing bracket");
}

static bool ends_declarator(const lw_token *token)
{
    return token->kind == LW_TOKEN_END ||
           (token->kind == LW_TOKEN_MARK && strchr(";,{=", *token->text));
}

static bool is_label(const lw_token *token)
{
    return lw_is_among(token->text, "asm __asm __asm__ ");
}

/* Passes the macros after a declarator, and gives any assembler label among them. Where the
 * semicolon is missing, those on a later line belong to the next declaration. */
static const char *parse_trailer(lw_parser *p)
{
    lw_token *end = p->at;
    while (lw_is_macro(p, end) || is_label(end))
        end = lw_past_macro(end);
    const char *label = NULL;
    unsigned line = p->at[-1].line;
    while (p->at < end && (ends_declarator(end) || p->at->line == line)) {
        lw_token *next = lw_past_macro(p->at);
        if (is_label(p->at) && next - p->at > 3 && next[-2].kind == LW_TOKEN_QUOTED)
            label = next[-2].text;
        p->at = next;
    }
    return label;
}

static bool report(reader *r, span specifiers, span declarator, const lw_declarator *function,
                   const char *label)
{
    lw_parser *p = &r->parser;
    const char *name = function->name->text;
    lw_prototype prototype = {
        .name = name, .symbol = label ? label : name, .in_header = p->in_header};
    /* Such as glibc's __REDIRECT(name, (parameters), alias). */
    if (p->in_header && *name == '_' && !strpbrk(name, "abcdefghijklmnopqrstuvwxyz"))
        return true;
    lw_token *end = p->at;
    r->out = r->room;
    if (!parse_parameters(r, function->parameters, &prototype)) {
        if (!p->in_header || p->out_of_memory)
            return false;
        prototype.flaw = "its parameters cannot be understood without the preprocessor";
    }
    p->at = end;
    prototype.text = keep_text(r, specifiers, declarator, NULL);
    declarator.end = function->name;
    prototype.result =
        (lw_declared){"", keep_text(r, specifiers, declarator, NULL), function->result};
    r->status = r->found(r->data, &prototype);
    return r->status == LW_OK;
}

/* Stops at the next of the marks that is outside brackets. */
static void skip_to(lw_parser *p, const char *marks)
{
    while (p->at->kind != LW_TOKEN_END &&
           !(p->at->kind == LW_TOKEN_MARK && strchr(marks, *p->at->text)))
        p->at = (p->at->last ? p->at->last : p->at) + 1;
}

static bool parse_declaration(reader *r)
{
    lw_parser *p = &r->parser;
    span shared = {.first = p->at};
    lw_specifiers specifiers;
    if (!lw_parse_specifiers(p, &specifiers))
        return false;
    shared.end = p->at;
    if (ends_declarator(p->at))
        return true;

    lw_declarator found;
    do {
        span own = {.first = p->at};
        if (!lw_parse_declarator(p, specifiers.type, &found))
            return false;
        own.end = p->at;
        if (!found.name) {
            p->at = (lw_token *)own.first;
            return lw_parser_expect(p, "a type and then a name");
        }
        const char *label = parse_trailer(p);
        if (specifiers.is_typedef ? !lw_parser_define(p, &found)
                                  : found.parameters && !specifiers.is_static &&
                                        !report(r, shared, own, &found, label))
            return false;
        if (lw_token_is(p->at, "="))
            skip_to(p, ",;");
    } while (lw_parser_accept(p, ","));

    if (lw_token_is(p->at, "{") && p->at->last)
        p->at = p->at->last + 1;
    return found.parameters || ends_declarator(p->at) || p->at->line > p->at[-1].line ||
           lw_parser_expect(p, "a semicolon");
}

/* What may stand between declarations. */
static bool skip_filler(lw_parser *p)
{
    if (lw_token_is(p->at, "extern") && p->at[1].kind == LW_TOKEN_QUOTED) {
        p->at += 2;
        lw_parser_accept(p, "{");
        return true;
    }
    return lw_parser_accept(p, ";") || lw_parser_accept(p, "}");
}

static lw_status complain(const lw_parser *p, lw_failure *failure)
{
    enum { SHOWN = 60 };
    bool at_end = p->at->kind == LW_TOKEN_END;
    return lw_fail(failure, LW_BAD_SIGNATURE,
                   "line %u of the declarations: expected %s at %s%.*s%s", p->at->line, p->expected,
                   at_end ? "the end" : "'", SHOWN, p->at->text, at_end ? "" : "'");
}

static lw_status parse_all(reader *r, lw_failure *failure)
{
    lw_parser *p = &r->parser;
    while (p->at->kind != LW_TOKEN_END) {
        lw_token *first = p->at;
        if (skip_filler(p) || parse_declaration(r))
            continue;
        if (r->status != LW_OK)
            return r->status;
        if (p->out_of_memory)
            return lw_fail_plainly(failure, LW_NO_MEMORY, "cannot read the declarations");
        if (!p->in_header)
            return complain(p, failure);
        p->at += p->at == first;
        skip_to(p, ";");
    }
    return LW_OK;
}

lw_status lw_prototypes_read(const char *text, lw_prototype_found *found, void *data,
                             lw_failure *failure)
{
    if (strlen(text) > LW_MOST_DECLARATION_BYTES)
        return lw_fail(failure, LW_SIZE_LIMIT, "the declarations are longer than %d bytes",
                       LW_MOST_DECLARATION_BYTES);
    lw_tokens tokens;
    reader r = {.found = found, .data = data};
    /* No token is in more than two texts: the prototype's, and its result's or a parameter's. */
    if (lw_tokens_read(&tokens, text))
        r.room = lw_allocate(3 * tokens.text_size);
    r.parser = (lw_parser){.at = tokens.items, .in_header = tokens.is_header};

    lw_status status = LW_OK;
    if (!r.room)
        status = lw_fail_plainly(failure, LW_NO_MEMORY, "cannot read the declarations");
    else if (tokens.unclosed)
        status = lw_fail(failure, LW_BAD_SIGNATURE,
                         "line %u of the declarations: the comment never ends", tokens.unclosed);
    else
        status = parse_all(&r, failure);
    lw_parser_free(&r.parser);
    lw_free(r.room);
    lw_free(tokens.items);
    return status;
}
