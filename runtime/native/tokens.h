/* C text as tokens, without comments, preprocessor lines, attributes and a manual page's prose. */
#ifndef LW_RUNTIME_NATIVE_TOKENS_H
#define LW_RUNTIME_NATIVE_TOKENS_H

#include "platform/letters.h"

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

typedef enum lw_token_kind {
    LW_TOKEN_END,
    LW_TOKEN_WORD,
    LW_TOKEN_NUMBER,
    LW_TOKEN_QUOTED, /* its text is without the quotes */
    LW_TOKEN_MARK
} lw_token_kind;

typedef struct lw_token {
    const char *text;
    struct lw_token *last; /* the bracket that closes this one, or NULL; else the token itself */
    unsigned line;
    lw_token_kind kind;
    bool is_noise; /* the parser has found that it says nothing about a type */
} lw_token;

typedef struct lw_tokens {
    lw_token *items;   /* one block, for the caller to free; the last two are LW_TOKEN_END */
    size_t text_size;  /* of all their texts, with a byte after each */
    bool is_header;    /* it has conditionals, or has been through the preprocessor */
    unsigned unclosed; /* the line of a comment that never ends; else 0 */
} lw_tokens;

/* False if memory is short. */
bool lw_tokens_read(lw_tokens *tokens, const char *text);

static inline bool lw_token_is(const lw_token *token, const char *text)
{
    return token->kind != LW_TOKEN_QUOTED && strcmp(token->text, text) == 0;
}

#endif
