/* The grammar of C's types, which prototypes.c reads declarations with.
 *
 * No macro is expanded. A word that could be one, and stands where no type or name can, is noise.
 */
#ifndef LW_RUNTIME_NATIVE_PARSER_H
#define LW_RUNTIME_NATIVE_PARSER_H

#include "runtime/names.h"
#include "runtime/native/types.h"

/* Zero, but for `at` and `in_header`, is a new one. */
typedef struct lw_parser {
    lw_token *at;
    bool in_header;
    unsigned depth;
    lw_names typedefs;
    lw_names tags;
    struct lw_defined *newest;
    const char *expected; /* at `at`, when a function has given false */
    bool out_of_memory;
} lw_parser;

typedef struct lw_specifiers {
    lw_ctype type;
    bool is_typedef;
    bool is_static;
} lw_specifiers;

typedef struct lw_declarator {
    lw_ctype type;
    lw_token *name;       /* or NULL */
    lw_token *parameters; /* a function's opening bracket; else NULL */
    lw_ctype result;      /* a function's */
} lw_declarator;

bool lw_parse_specifiers(lw_parser *p, lw_specifiers *found);
bool lw_parse_declarator(lw_parser *p, lw_ctype base, lw_declarator *found);
bool lw_parser_define(lw_parser *p, const lw_declarator *type_name);
void lw_parser_free(lw_parser *p);

bool lw_parser_accept(lw_parser *p, const char *text);

/* Gives false. */
bool lw_parser_expect(lw_parser *p, const char *what);

/* Whether the token is a word that could be a macro, and is no type's name. */
bool lw_is_macro(const lw_parser *p, const lw_token *token);

/* The token after a macro and any arguments that it has. */
lw_token *lw_past_macro(lw_token *macro);

#endif
