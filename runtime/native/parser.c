#include "runtime/native/parser.h"

#include "platform/memory.h"

#include <laneway/limits.h>

#include <stdlib.h>

enum { DEEPEST = 32, MOST_POINTERS = 8 };

static const char ARITHMETIC[] = "void char short int long signed __signed__ unsigned float double "
                                 "_Complex complex __complex__ __int128 _Float128 __float128 ";
static const char STORAGE[] = "const __const extern static typedef ";
static const char TAGGED[] = "struct union enum ";

static const lw_ctype INT = {.base = LW_BASE_INTEGER, .size = sizeof(int), .is_signed = true};

typedef struct lw_defined {
    struct lw_defined *older;
    lw_ctype type;
} lw_defined;

/* The words that a type's base has been given by so far. */
typedef struct spelling {
    bool is_const;
    bool is_named; /* by a typedef or a tag */
    unsigned arithmetic, chars, shorts, longs, signs, unsigneds, floats, doubles, voids;
    const char *exotic;
    lw_token *stranger; /* the unknown word that is likeliest to be the type */
} spelling;

bool lw_parser_accept(lw_parser *p, const char *text)
{
    bool found = lw_token_is(p->at, text);
    p->at += found;
    return found;
}

bool lw_parser_expect(lw_parser *p, const char *what)
{
    p->expected = what;
    return false;
}

static lw_ctype *defined_as(const lw_names *names, const char *name)
{
    lw_match match = {0};
    lw_names_search(names, name, &match);
    return match.exact ? match.best.thing : NULL;
}

static bool are_alike(const lw_ctype *a, const lw_ctype *b)
{
    return a->base == b->base && a->pointers == b->pointers && a->count == b->count &&
           (a->base != LW_BASE_INTEGER || a->is_signed == b->is_signed) && a->size == b->size;
}

/* Of the branches of a conditional there is no telling which holds, so they must agree. */
static bool define(lw_parser *p, lw_names *names, const char *name, lw_ctype type)
{
    lw_ctype *earlier = defined_as(names, name);
    if (earlier) {
        if (!are_alike(earlier, &type))
            *earlier = (lw_ctype){.name = name, .pointers = earlier->pointers && type.pointers};
        return true;
    }
    lw_defined *added = lw_allocate(sizeof *added);
    if (added) {
        *added = (lw_defined){p->newest, type};
        p->newest = added;
    }
    p->out_of_memory |= !added || !lw_names_add(names, name, &added->type);
    return !p->out_of_memory;
}

bool lw_parser_define(lw_parser *p, const lw_declarator *type_name)
{
    const char *name = type_name->name->text;
    const lw_ctype *usual = lw_usual_typedef(name);
    if (usual && usual->base != LW_BASE_BOOL && p->in_header)
        return true;
    lw_ctype type = type_name->type;
    type.name = type.name ? type.name : name;
    type.is_length |= usual && usual->is_length;
    return define(p, &p->typedefs, name, type);
}

void lw_parser_free(lw_parser *p)
{
    for (lw_defined *each; (each = p->newest); lw_free(each))
        p->newest = each->older;
    lw_names_free(&p->typedefs);
    lw_names_free(&p->tags);
}

static const lw_ctype *find_typedef(const lw_parser *p, const char *name)
{
    const lw_ctype *type = defined_as(&p->typedefs, name);
    return type ? type : lw_usual_typedef(name);
}

static bool is_keyword(const lw_token *token)
{
    return lw_is_among(token->text, ARITHMETIC) || lw_is_among(token->text, STORAGE) ||
           lw_is_among(token->text, TAGGED);
}

static bool is_known(const lw_parser *p, const lw_token *token)
{
    return token->kind == LW_TOKEN_WORD && (is_keyword(token) || find_typedef(p, token->text));
}

bool lw_is_macro(const lw_parser *p, const lw_token *token)
{
    const char *word = token->text;
    return token->kind == LW_TOKEN_WORD &&
           (*word == '_' || !strpbrk(word, "abcdefghijklmnopqrstuvwxyz")) && !is_known(p, token);
}

lw_token *lw_past_macro(lw_token *macro)
{
    return lw_token_is(macro + 1, "(") && macro[1].last ? macro[1].last + 1 : macro + 1;
}

static void drop_until(lw_parser *p, const lw_token *end)
{
    for (; p->at < end; p->at++)
        p->at->is_noise = true;
}

/* As in `deflate OF((z_streamp strm, int flush))`. */
static bool wraps_parameters(const lw_parser *p, const lw_token *word)
{
    return lw_is_macro(p, word) && lw_token_is(word + 1, "(") && lw_token_is(word + 2, "(") &&
           word[2].last && word[1].last == word[2].last + 1;
}

/* Whether the word, which follows a type, is what is being declared. */
static bool is_name(const lw_parser *p, lw_token *word)
{
    if (!lw_is_macro(p, word) || wraps_parameters(p, word + 1))
        return true;
    const lw_token *next = word + 1;
    if (lw_token_is(next, "("))
        return !lw_token_is(lw_past_macro(word), "(");
    return next->kind != LW_TOKEN_WORD && !lw_token_is(next, "*");
}

static size_t size_of(const lw_ctype *type)
{
    size_t each = type->pointers ? sizeof(void *) : type->size;
    size_t size = type->is_array ? each * type->count : each;
    return size <= LW_MAX_BYTES ? size : 0;
}

/* Aligns as strictly as the member's size allows, so a struct never comes out too small. */
static size_t alignment_of(const lw_ctype *type)
{
    size_t each = type->pointers ? sizeof(void *) : type->size;
    return each % _Alignof(max_align_t) ? each & -each : _Alignof(max_align_t);
}

/* Reads members up to `end`, and gives room enough for them; 0 if that cannot be known. */
static size_t measure_members(lw_parser *p, const lw_token *end, bool overlap)
{
    size_t size = 0;
    size_t strictest = 1;
    while (p->at < end) {
        lw_specifiers shared;
        if (!lw_parse_specifiers(p, &shared))
            return 0;
        do {
            lw_declarator member;
            if (!lw_parse_declarator(p, shared.type, &member) || !size_of(&member.type))
                return 0;
            if (lw_parser_accept(p, ":"))
                p->at += p->at->kind == LW_TOKEN_NUMBER;
            size_t alignment = alignment_of(&member.type);
            size_t reach = (overlap ? 0 : lw_round_up(size, alignment)) + size_of(&member.type);
            size = reach > size ? reach : size;
            strictest = alignment > strictest ? alignment : strictest;
        } while (lw_parser_accept(p, ","));
        if (!lw_parser_accept(p, ";") || size > LW_MAX_BYTES)
            return 0;
    }
    return lw_round_up(size, strictest);
}

static bool parse_tagged(lw_parser *p, lw_ctype *type)
{
    const lw_token *keyword = p->at++;
    bool is_enum = lw_token_is(keyword, "enum");
    *type = is_enum ? INT : (lw_ctype){.base = LW_BASE_STRUCT};
    if (p->at->kind == LW_TOKEN_WORD)
        type->name = p->at++->text;
    if (!lw_token_is(p->at, "{"))
        return type->name || lw_parser_expect(p, "a tag");
    lw_token *end = p->at->last;
    if (!end)
        return lw_parser_expect(p, "a brace that is closed");
    p->at++;
    if (!is_enum && p->depth < DEEPEST) {
        p->depth++;
        type->size = measure_members(p, end, lw_token_is(keyword, "union"));
        p->depth--;
    }
    p->at = end + 1;
    return is_enum || !type->name ? !p->out_of_memory : define(p, &p->tags, type->name, *type);
}

/* A typedef may be older than its struct's members. */
static void complete(const lw_parser *p, lw_ctype *type)
{
    if (type->base != LW_BASE_STRUCT || !type->name)
        return;
    const lw_ctype *whole = lw_usual_struct(type->name);
    whole = whole ? whole : defined_as(&p->tags, type->name);
    if (whole) {
        type->size = whole->size;
        type->is_plain = whole->is_plain;
    }
}

static void note_keyword(spelling *words, lw_specifiers *found, const lw_token *word)
{
    words->is_const |= strstr(word->text, "const") != NULL;
    found->is_typedef |= lw_token_is(word, "typedef");
    found->is_static |= lw_token_is(word, "static");
    words->arithmetic += lw_is_among(word->text, ARITHMETIC);
    words->chars += lw_token_is(word, "char");
    words->shorts += lw_token_is(word, "short");
    words->longs += lw_token_is(word, "long");
    words->signs += strstr(word->text, "signed") != NULL;
    words->unsigneds += lw_token_is(word, "unsigned");
    words->floats += lw_token_is(word, "float");
    words->doubles += lw_token_is(word, "double");
    words->voids += lw_token_is(word, "void");
    if (strstr(word->text, "omplex") || strstr(word->text, "128"))
        words->exotic = word->text;
}

static lw_ctype arithmetic_type(const spelling *words)
{
    if (words->exotic || (words->longs && words->doubles))
        return (lw_ctype){.base = LW_BASE_EXOTIC,
                          .name = words->exotic ? words->exotic : "long double"};
    if (words->voids)
        return (lw_ctype){.base = LW_BASE_VOID};
    if (words->floats || words->doubles)
        return (lw_ctype){.base = LW_BASE_REAL,
                          .size = words->floats ? sizeof(float) : sizeof(double)};
    if (words->chars && !words->signs)
        return (lw_ctype){.base = LW_BASE_CHAR, .size = 1, .is_signed = (char)-1 < 1};
    size_t size = words->longs ? sizeof(long) : words->shorts ? sizeof(short) : sizeof(int);
    return (lw_ctype){
        .base = LW_BASE_INTEGER, .size = words->chars ? 1 : size, .is_signed = !words->unsigneds};
}

/* Takes a macro that has arguments: DEPRECATED("why") goes, and API(int) leaves its type. */
static void take_macro_call(lw_parser *p)
{
    lw_token *open = p->at + 1;
    bool is_one_word = open[1].kind == LW_TOKEN_WORD && !lw_is_macro(p, open + 1) &&
                       (open + 2 == open->last || lw_token_is(open + 2, "*"));
    if (is_known(p, open + 1) || (is_one_word && !is_known(p, open->last + 1))) {
        open->last->is_noise = true;
        drop_until(p, open + 1);
    } else {
        drop_until(p, open->last + 1);
    }
}

static bool is_export_macro(const char *word)
{
    return strstr(word, "API") || strstr(word, "EXPORT") || strstr(word, "EXTERN") ||
           strstr(word, "CALL") || strstr(word, "DECL");
}

/* Takes a word that is no keyword, unless it belongs to the declarator. */
static bool take_word(lw_parser *p, spelling *words, lw_specifiers *found)
{
    lw_token *word = p->at;
    bool has_type = words->is_named || words->arithmetic;
    bool is_macro = lw_is_macro(p, word);
    const lw_ctype *named = has_type ? NULL : find_typedef(p, word->text);
    const lw_token *after = lw_past_macro(word);
    if (named) {
        found->type = *named;
        words->is_named = true;
    } else if (is_macro && !has_type && after != word + 1 && after->kind == LW_TOKEN_WORD) {
        take_macro_call(p);
        return true;
    } else if (has_type || (words->stranger && !lw_is_macro(p, words->stranger))) {
        if (is_name(p, word))
            return false;
        word->is_noise = true;
    } else if (words->stranger && word[1].kind != LW_TOKEN_WORD && !lw_token_is(word + 1, "*")) {
        return false;
    } else if (words->stranger && is_macro && is_export_macro(word->text)) {
        word->is_noise = true;
    } else {
        if (words->stranger)
            words->stranger->is_noise = true;
        words->stranger = word;
    }
    p->at++;
    return true;
}

bool lw_parse_specifiers(lw_parser *p, lw_specifiers *found)
{
    *found = (lw_specifiers){0};
    spelling words = {0};
    while (p->at->kind == LW_TOKEN_WORD) {
        if (lw_is_among(p->at->text, TAGGED)) {
            words.is_named = true;
            if (!parse_tagged(p, &found->type))
                return false;
        } else if (is_keyword(p->at)) {
            note_keyword(&words, found, p->at);
            p->at->is_noise = lw_token_is(p->at, "extern");
            p->at++;
        } else if (!take_word(p, &words, found)) {
            break;
        }
    }

    bool has_type = words.is_named || words.arithmetic;
    if (!words.stranger && !has_type)
        return lw_parser_expect(p, "a type");
    if (words.stranger && has_type && !lw_is_macro(p, words.stranger) && !p->in_header) {
        p->at = words.stranger;
        return lw_parser_expect(p, "a type");
    }
    if (words.arithmetic)
        found->type = arithmetic_type(&words);
    if (words.stranger && has_type)
        words.stranger->is_noise = true;
    else if (words.stranger)
        found->type = (lw_ctype){.name = words.stranger->text};
    found->type.consts |= (unsigned)words.is_const << found->type.pointers;
    complete(p, &found->type);
    return true;
}

static bool parse_pointers(lw_parser *p, lw_ctype *type)
{
    for (;; p->at++) {
        if (lw_token_is(p->at, "*")) {
            if (type->is_array)
                *type = (lw_ctype){.base = LW_BASE_STRUCT, .size = size_of(type)};
            if (++type->pointers > MOST_POINTERS)
                return lw_parser_expect(p, "fewer levels of pointer");
        } else if (lw_token_is(p->at, "const") || lw_token_is(p->at, "__const")) {
            type->consts |= 1U << type->pointers;
        } else if (p->at->kind == LW_TOKEN_WORD && !is_name(p, p->at)) {
            p->at->is_noise = true;
        } else if (!p->at->is_noise) {
            return true;
        }
    }
}

static void add_dimension(lw_ctype *type, const lw_token *open)
{
    const lw_token *first = open + 1;
    while (lw_token_is(first, "static") || lw_token_is(first, "const"))
        first++;
    bool is_number = first->kind == LW_TOKEN_NUMBER && first + 1 == open->last;
    size_t count = is_number ? strtoul(first->text, NULL, 0) : 0;
    count = count <= LW_MAX_BYTES ? count * (type->is_array ? type->count : 1) : 0;
    type->count = count <= LW_MAX_BYTES ? count : 0;
    type->bound = type->is_array ? NULL : open;
    type->is_array = true;
}

static bool parse_suffixes(lw_parser *p, lw_declarator *found)
{
    for (;;) {
        bool is_wrapped = wraps_parameters(p, p->at);
        if (is_wrapped)
            drop_until(p, p->at + 2);
        lw_token *open = p->at;
        if (!lw_token_is(open, "(") && !lw_token_is(open, "["))
            return true;
        if (!open->last)
            return lw_parser_expect(p, "a bracket that is closed");
        p->at = open->last + 1;
        drop_until(p, p->at + is_wrapped);
        if (lw_token_is(open, "[")) {
            add_dimension(&found->type, open);
        } else {
            found->result = found->type;
            found->parameters = open;
            found->type = (lw_ctype){.base = LW_BASE_FUNCTION};
        }
    }
}

/* Brackets round a declarator, as in `(*compare)(...)`, have a suffix; a list of parameters has
 * none. */
static bool is_nested(const lw_token *open)
{
    return lw_token_is(open, "(") && open->last &&
           (lw_token_is(open + 1, "*") || lw_token_is(open->last + 1, "(") ||
            lw_token_is(open->last + 1, "["));
}

static bool parse_nested(lw_parser *p, lw_declarator *found, unsigned depth)
{
    if (!parse_pointers(p, &found->type))
        return false;
    if (!is_nested(p->at)) {
        if (p->at->kind == LW_TOKEN_WORD && !is_keyword(p->at))
            found->name = p->at++;
        return parse_suffixes(p, found);
    }
    if (depth == DEEPEST)
        return lw_parser_expect(p, "fewer brackets");
    lw_token *open = p->at;
    p->at = open->last + 1;
    if (!parse_suffixes(p, found))
        return false;
    lw_token *end = p->at;
    p->at = open + 1;
    if (!parse_nested(p, found, depth + 1))
        return false;
    if (p->at != open->last)
        return lw_parser_expect(p, "a closing bracket");
    open->is_noise = open->last->is_noise = found->name == open + 1;
    p->at = end;
    return true;
}

bool lw_parse_declarator(lw_parser *p, lw_ctype base, lw_declarator *found)
{
    *found = (lw_declarator){.type = base};
    if (!parse_nested(p, found, 0))
        return false;
    if (found->type.base != LW_BASE_FUNCTION || found->type.pointers || found->type.is_array)
        found->parameters = NULL;
    return true;
}
