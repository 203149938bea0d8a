/* With blanks and letter case free:
 *
 *     arguments = [argument {"," argument}]
 *     argument  = ["expose"] ["?"] (name | "...") "=" (type | quoted | number | name)
 *     type      = ["reference"] "." name {".." name} ["[" bounds {"," bounds} "]"]
 *     bounds    = [bound ["to" bound]]
 *     bound     = "*" | integer
 */
#include "runtime/signature.h"

#include "platform/memory.h"
#include "runtime/text.h"

#include <errno.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

typedef union number {
    int64_t integer;
    double real;
} number;

/* Followed by the parameters, their numeric defaults, and the text that they point to. */
typedef struct block {
    lw_signature signature;
    number *numbers;
    lw_parameter parameters[];
} block;

typedef struct parser {
    const char *at;
    char *out; /* where the next kept text goes */
    const char *reason;
    bool out_of_memory;
} parser;

static bool reject(parser *p, const char *reason)
{
    p->reason = reason;
    return false;
}

static bool starts_name(char c)
{
    return (lw_fold(c) >= 'a' && lw_fold(c) <= 'z') || (c && strchr("_$#@!", c)) || (c & 0x80);
}

static size_t name_length(const char *text)
{
    size_t length = 0;
    while (starts_name(text[length]) || (length > 0 && lw_is_digit(text[length])))
        length++;
    return length;
}

static const char *past_blanks(const char *text)
{
    while (lw_is_blank(*text))
        text++;
    return text;
}

static char peek(parser *p)
{
    p->at = past_blanks(p->at);
    return *p->at;
}

static bool accept(parser *p, const char *mark)
{
    peek(p);
    size_t length = strlen(mark);
    bool found = strncmp(p->at, mark, length) == 0;
    p->at += found ? length : 0;
    return found;
}

/* A keyword is also a valid name, and is one wherever a name could end. */
static bool accept_keyword(parser *p, const char *keyword)
{
    peek(p);
    size_t length = name_length(p->at);
    char next = *past_blanks(p->at + length);
    bool found = lw_spells(p->at, length, keyword) && next && next != '=' && next != ',';
    p->at += found ? length : 0;
    return found;
}

static void emit(parser *p, const char *text)
{
    p->out = stpcpy(p->out, text);
}

/* Moves that many characters from the input to the kept text. */
static void carry(parser *p, size_t length, bool fold)
{
    for (; length > 0; length--, p->at++)
        *p->out++ = (char)(fold ? lw_fold(*p->at) : *p->at);
    *p->out = '\0';
}

static bool carry_name(parser *p, bool fold)
{
    peek(p);
    size_t length = name_length(p->at);
    carry(p, length, fold);
    return length > 0;
}

static size_t digits_length(const char *text)
{
    return strspn(text, "0123456789");
}

static size_t integer_length(const char *text)
{
    size_t sign = *text == '-' || *text == '+';
    size_t digits = digits_length(text + sign);
    return digits ? sign + digits : 0;
}

static bool parse_bound(parser *p)
{
    size_t length = peek(p) == '*' ? 1 : integer_length(p->at);
    carry(p, length, false);
    return length > 0 || reject(p, "expected a number or * as an array's bound");
}

static bool parse_bounds(parser *p)
{
    if (peek(p) == ',' || peek(p) == ']') {
        emit(p, "*");
        return true;
    }
    if (!parse_bound(p))
        return false;
    if (!accept_keyword(p, "to"))
        return true;
    emit(p, " to ");
    return parse_bound(p);
}

static bool parse_dimensions(parser *p, lw_type *type)
{
    char *start = p->out;
    do {
        emit(p, type->dimensions++ ? "," : "[");
        if (!parse_bounds(p))
            return false;
    } while (accept(p, ","));
    if (strcmp(start, "[*") == 0)
        p->out--;
    emit(p, "]");
    return accept(p, "]") || reject(p, "expected ] after an array's bounds");
}

static const char *const KIND_NAMES[] = {
    [LW_KIND_VOID] = ".void",       [LW_KIND_INT] = ".int",       [LW_KIND_FLOAT] = ".float",
    [LW_KIND_STRING] = ".string",   [LW_KIND_BINARY] = ".binary", [LW_KIND_BOOLEAN] = ".boolean",
    [LW_KIND_DECIMAL] = ".decimal", [LW_KIND_OBJECT] = ".object"};

static lw_type plain_type(lw_kind kind)
{
    return (lw_type){.text = KIND_NAMES[kind], .kind = kind};
}

static bool parse_type(parser *p, lw_type *type)
{
    *type = (lw_type){.text = p->out};
    if (accept_keyword(p, "reference"))
        emit(p, "reference ");
    const char *name = p->out;
    if (!accept(p, "."))
        return reject(p, "expected a type, such as .int");
    do {
        emit(p, p->out == name ? "." : "..");
        if (!carry_name(p, true))
            return reject(p, "expected a type's name after the dot");
    } while (accept(p, ".."));

    while (type->kind < LW_KIND_OBJECT && strcmp(name, KIND_NAMES[type->kind]) != 0)
        type->kind++;
    if (accept(p, "[") && !parse_dimensions(p, type))
        return false;
    p->out++;
    return true;
}

static bool parse_quoted(parser *p)
{
    const char *opening = p->at;
    for (p->at++; *p->at != *opening || *++p->at == *opening; carry(p, 1, false)) {
        if (!*p->at) {
            p->at = opening;
            return reject(p, "the quote is never closed");
        }
    }
    *p->out = '\0';
    return true;
}

static size_t float_length(const char *text)
{
    size_t length = *text == '-' || *text == '+';
    size_t digits = digits_length(text + length);
    length += digits;
    if (text[length] == '.') {
        size_t fraction = digits_length(text + length + 1);
        digits += fraction;
        length += 1 + fraction;
    }
    size_t exponent = lw_fold(text[length]) == 'e' ? integer_length(text + length + 1) : 0;
    return digits == 0 ? 0 : length + (exponent ? 1 + exponent : 0);
}

static bool parse_number(parser *p, lw_parameter *parameter, number *value)
{
    locale_t plain = newlocale(LC_NUMERIC_MASK, "C", (locale_t)0);
    p->out_of_memory = !plain;
    if (!plain)
        return false;
    size_t length = float_length(p->at);
    bool whole = length == integer_length(p->at);
    parameter->type = plain_type(whole ? LW_KIND_INT : LW_KIND_FLOAT);
    errno = 0;
    if (whole)
        value->integer = strtoll(p->at, NULL, 10);
    else
        value->real = strtod_l(p->at, NULL, plain);
    bool in_range = errno != ERANGE;
    freelocale(plain);
    if (in_range)
        carry(p, length, false);
    return in_range || reject(p, "the default is out of range");
}

static bool parse_default(parser *p, lw_parameter *parameter, number *value)
{
    parameter->optional = true;
    parameter->fallback = p->out;
    parameter->type = plain_type(LW_KIND_STRING);
    bool parsed = false;
    if (*p->at == '"' || *p->at == '\'')
        parsed = parse_quoted(p);
    else if (float_length(p->at))
        parsed = parse_number(p, parameter, value);
    else
        parsed = carry_name(p, false) || reject(p, "expected a type or a default after =");
    p->out++;
    return parsed;
}

static bool type_follows(parser *p)
{
    parser ahead = *p;
    accept_keyword(&ahead, "reference");
    return peek(&ahead) == '.' && !float_length(ahead.at);
}

static bool is_variadic(const lw_parameter *parameter)
{
    return parameter->name[0] == '.';
}

static bool parse_parameter(parser *p, lw_parameter *parameter, number *value)
{
    *parameter = (lw_parameter){.exposed = accept_keyword(p, "expose")};
    parameter->optional = accept(p, "?");
    parameter->name = p->out;
    if (accept(p, "..."))
        emit(p, "...");
    else if (!carry_name(p, false))
        return reject(p, "expected an argument's name");
    p->out++;
    if (!accept(p, "="))
        return reject(p, "expected = after the argument's name");
    peek(p);
    if (!(type_follows(p) ? parse_type(p, &parameter->type) : parse_default(p, parameter, value)))
        return false;
    if (parameter->type.kind == LW_KIND_VOID)
        return reject(p, "an argument cannot be .void");
    return !(is_variadic(parameter) && parameter->optional) || reject(p, "... cannot be optional");
}

static bool parse_parameters(parser *p, block *parsed)
{
    lw_signature *signature = &parsed->signature;
    if (!peek(p))
        return true;
    do {
        if (signature->maximum == SIZE_MAX)
            return reject(p, "... must be the last argument");
        lw_parameter *parameter = &parsed->parameters[signature->count];
        if (!parse_parameter(p, parameter, &parsed->numbers[signature->count]))
            return false;
        signature->count++;
        signature->maximum = is_variadic(parameter) ? SIZE_MAX : signature->count;
        if (!parameter->optional && !is_variadic(parameter))
            signature->minimum = signature->count;
    } while (accept(p, ","));
    return !peek(p) || reject(p, "expected a comma between arguments");
}

static bool parse_result(parser *p, lw_type *type)
{
    *type = plain_type(LW_KIND_VOID);
    if (!peek(p))
        return true;
    return parse_type(p, type) && (!peek(p) || reject(p, "expected nothing after the type"));
}

/* Room enough for any parse of the two texts: a parameter for each comma, one more, and a receiver.
 * No text grows by more than "*to*" does in becoming "* to *", or "," in becoming "*,". */
static block *allocate(const char *returns, const char *arguments, char **text)
{
    size_t most = 2;
    for (const char *at = arguments; *at; at++)
        most += *at == ',';
    size_t text_size = 2 * (strlen(returns) + strlen(arguments)) + 8;
    block *parsed = lw_allocate_zeroed(
        1, sizeof *parsed + most * (sizeof(lw_parameter) + sizeof(number)) + text_size);
    if (parsed) {
        parsed->signature.parameters = parsed->parameters;
        parsed->numbers = (number *)(parsed->parameters + most);
        *text = (char *)(parsed->numbers + most);
    }
    return parsed;
}

lw_status lw_signature_parse(const char *returns, const char *arguments, bool has_receiver,
                             lw_signature **signature, lw_flaw *flaw)
{
    parser p = {.at = returns};
    block *parsed = allocate(returns, arguments, &p.out);
    if (!parsed)
        return LW_NO_MEMORY;
    if (has_receiver) {
        parsed->parameters[0] = (lw_parameter){.name = "self", .type = plain_type(LW_KIND_OBJECT)};
        parsed->signature.count = parsed->signature.minimum = parsed->signature.maximum = 1;
        parsed->signature.has_receiver = true;
    }

    *flaw = (lw_flaw){.field = "return type", .declaration = returns};
    if (parse_result(&p, &parsed->signature.result)) {
        *flaw = (lw_flaw){.field = "arguments", .declaration = arguments};
        p.at = arguments;
        if (parse_parameters(&p, parsed)) {
            *signature = &parsed->signature;
            return LW_OK;
        }
    }
    flaw->offset = (size_t)(p.at - flaw->declaration);
    flaw->reason = p.reason;
    lw_free(parsed);
    return p.out_of_memory ? LW_NO_MEMORY : LW_BAD_SIGNATURE;
}

/* Whether `full` is `brief` with a namespace, as ".ns..box[]" is ".box[]". */
static bool qualifies(const char *full, const char *brief)
{
    size_t marks = strcspn(brief, ".");
    const char *dots = strstr(full, "..");
    for (const char *later; dots && (later = strstr(dots + 2, ".."));)
        dots = later;
    return dots && strncmp(full, brief, marks + 1) == 0 && strcmp(dots + 1, brief + marks) == 0;
}

static bool types_agree(const lw_type *one, const lw_type *other)
{
    return strcmp(one->text, other->text) == 0 ||
           (one->kind == other->kind &&
            (qualifies(one->text, other->text) || qualifies(other->text, one->text)));
}

bool lw_arguments_agree(const lw_signature *one, const lw_signature *other)
{
    if (one->count != other->count || (one->maximum == SIZE_MAX) != (other->maximum == SIZE_MAX))
        return false;
    for (size_t i = 0; i < one->count; i++) {
        const lw_parameter *a = &one->parameters[i];
        const lw_parameter *b = &other->parameters[i];
        if (a->optional != b->optional || a->exposed != b->exposed ||
            !types_agree(&a->type, &b->type))
            return false;
    }
    return true;
}

bool lw_signatures_agree(const lw_signature *one, const lw_signature *other)
{
    return types_agree(&one->result, &other->result) && lw_arguments_agree(one, other);
}

bool lw_signatures_agree_as_declared(const lw_signature *wanted, const lw_signature *offered)
{
    lw_signature declared = *offered;
    if (declared.has_receiver) {
        declared.parameters++;
        declared.count--;
    }
    return lw_signatures_agree(wanted, &declared);
}

lw_status lw_signature_default(const lw_signature *signature, size_t index, lw_value *blank)
{
    const lw_parameter *parameter = &signature->parameters[index];
    const number *value = &((const block *)signature)->numbers[index];
    if (!parameter->fallback)
        return LW_OK;
    if (parameter->type.kind == LW_KIND_STRING)
        return lw_set_string(blank, parameter->fallback);
    if (parameter->type.kind == LW_KIND_INT)
        lw_set_int(blank, value->integer);
    else
        lw_set_float(blank, value->real);
    return LW_OK;
}
