#include "runtime/native/tokens.h"

#include "platform/memory.h"
#include "runtime/text.h"

#define OPENING_QUOTE "\u201C"
#define CLOSING_QUOTE "\u201D"

static const char QUALIFIERS[] =
    "restrict __restrict __restrict__ volatile __volatile__ register _Nullable _Nonnull "
    "_Null_unspecified __extension__ inline __inline __inline__ _Noreturn noreturn ";

/* Each may have arguments. */
static const char ATTRIBUTES[] = "__attribute__ __attribute __declspec __nonnull _Alignas alignas "
                                 "noexcept throw _Static_assert static_assert ";

typedef struct scanner {
    const char *at;
    unsigned line;
    lw_tokens *tokens;
} scanner;

typedef struct lexeme {
    lw_token_kind kind;
    const char *start;
    size_t length;
} lexeme;

static size_t starts(const char *text, const char *prefix)
{
    return *text == *prefix && strncmp(text, prefix, strlen(prefix)) == 0 ? strlen(prefix) : 0;
}

static bool is_in_word(char c)
{
    return (lw_fold(c) >= 'a' && lw_fold(c) <= 'z') || c == '_' || lw_is_digit(c);
}

static size_t blank_length(const char *text)
{
    return lw_blank_length(text) + starts(text, "\\\n") + starts(text, "\\\r\n");
}

static size_t line_length(const char *text)
{
    return strcspn(text, "\r\n");
}

static size_t comment_length(scanner *s, const char *text)
{
    if (starts(text, "//"))
        return line_length(text);
    if (!starts(text, "/*"))
        return 0;
    const char *end = strstr(text + 2, "*/");
    if (!end)
        s->tokens->unclosed = s->line;
    return end ? (size_t)(end + 2 - text) : strlen(text);
}

/* Of what is between the quotes; a line's end closes them too. */
static size_t quoted_length(const char *inside, char quote)
{
    const char *at = inside;
    while (*at && *at != quote && *at != '\n' && !starts(at, CLOSING_QUOTE))
        at += 1 + (*at == '\\' && at[1]);
    return (size_t)(at - inside);
}

static size_t directive_length(scanner *s)
{
    if (*s->at != '#')
        return 0;
    const char *at = s->at + 1 + strspn(s->at + 1, " \t");
    s->tokens->is_header |= starts(at, "if") || lw_is_digit(*at);
    /* Pasted into one argument, a prototype may follow an #include on its line. */
    bool is_include = starts(at, "include");
    while (*at && *at != '\n' && *at != '\r' && !(is_include && at[-1] == '>')) {
        size_t step = *at == '"' ? 1 + quoted_length(at + 1, '"') : comment_length(s, at);
        step += *at == '"' && at[step] == '"';
        at += step ? step : blank_length(at) ? blank_length(at) : 1;
    }
    return (size_t)(at - s->at);
}

/* What follows the prototypes in a manual page's synopsis. */
static size_t prose_length(const char *text)
{
    if (starts(text, "Feature Test Macro"))
        return strcspn(text, "#");
    return starts(text, "Link with ") || starts(text, "```") ? line_length(text) : 0;
}

static void advance(scanner *s, size_t length)
{
    for (; length > 0; length--, s->at++)
        s->line += *s->at == '\n' || (*s->at == '\r' && s->at[1] != '\n');
}

static lexeme scan(scanner *s)
{
    for (size_t gap; (gap = blank_length(s->at)) || (gap = comment_length(s, s->at)) ||
                     (gap = directive_length(s)) || (gap = prose_length(s->at));)
        advance(s, gap);

    const char *at = s->at;
    size_t quote = *at == '"' || *at == '\'' ? 1 : starts(at, OPENING_QUOTE);
    lexeme found = {*at ? LW_TOKEN_MARK : LW_TOKEN_END, at + quote, 0};
    if (quote) {
        char closer = *at == '\'' ? '\'' : '"';
        found.kind = LW_TOKEN_QUOTED;
        found.length = quoted_length(found.start, closer);
        const char *end = found.start + found.length;
        quote += *end == closer ? 1 : starts(end, CLOSING_QUOTE);
    } else if (is_in_word(*at)) {
        found.kind = lw_is_digit(*at) ? LW_TOKEN_NUMBER : LW_TOKEN_WORD;
        while (is_in_word(at[found.length]))
            found.length++;
    } else if (*at) {
        found.length = starts(at, "...") ? 3 : 1;
        while ((at[found.length] & 0xC0) == 0x80)
            found.length++;
    }
    advance(s, quote + found.length);
    return found;
}

static bool is_mark(lexeme found, const char *marks)
{
    return found.kind == LW_TOKEN_MARK && strchr(marks, *found.start);
}

static bool comes_next(scanner s, const char *mark)
{
    return is_mark(scan(&s), mark);
}

static void skip_brackets(scanner *s, size_t depth)
{
    lexeme found;
    do {
        found = scan(s);
        depth = depth + is_mark(found, "([") - is_mark(found, ")]");
    } while (depth > 0 && found.kind != LW_TOKEN_END);
}

/* Says whether the token, which has just been read, is to be left out; if so, passes its rest. */
static bool skip_annotation(scanner *s, const lw_token *token)
{
    if (lw_token_is(token, "[") && comes_next(*s, "[")) {
        skip_brackets(s, 1);
        return true;
    }
    if (token->kind != LW_TOKEN_WORD)
        return false;
    bool is_attribute = lw_is_among(token->text, ATTRIBUTES);
    if (is_attribute && comes_next(*s, "("))
        skip_brackets(s, 0);
    return is_attribute || lw_is_among(token->text, QUALIFIERS);
}

/* Until a bracket is closed, its `last` is the open one around it. */
static void pair_brackets(lw_token *token)
{
    static const char openers[] = "([{";
    static const char closers[] = ")]}";
    lw_token *open = NULL;
    for (; token->kind != LW_TOKEN_END; token++) {
        if (token->kind != LW_TOKEN_MARK)
            continue;
        if (strchr(openers, *token->text)) {
            token->last = open;
            open = token;
        } else if (open && *token->text == closers[strchr(openers, *open->text) - openers]) {
            lw_token *outer = open->last;
            open->last = token;
            open = outer;
        }
    }
    for (lw_token *outer; open; open = outer) {
        outer = open->last;
        open->last = NULL;
    }
}

bool lw_tokens_read(lw_tokens *tokens, const char *text)
{
    *tokens = (lw_tokens){.text_size = 1};
    size_t most = 2;
    scanner s = {text, 1, tokens};
    for (lexeme found; (found = scan(&s)).kind != LW_TOKEN_END; most++)
        tokens->text_size += found.length + 1;
    lw_token *next = tokens->items = lw_allocate(most * sizeof *next + tokens->text_size);
    if (!next)
        return false;

    char *kept = (char *)(next + most);
    s = (scanner){text, 1, tokens};
    for (lexeme found; (found = scan(&s)).kind != LW_TOKEN_END;) {
        *next = (lw_token){kept, next, s.line, found.kind, false};
        kept = mempcpy(kept, found.start, found.length);
        *kept++ = '\0';
        next += !skip_annotation(&s, next);
    }
    for (lw_token *end = next; end < next + 2; end++)
        *end = (lw_token){"", end, next > tokens->items ? next[-1].line : 1, LW_TOKEN_END, false};
    pair_brackets(tokens->items);
    return true;
}
