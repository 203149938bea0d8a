#include "cli/print/pasting.h"

#include "stress/text/text.h"

#include <string.h>

/* $'...' spells what is not printable. It is in POSIX since 2024, and in bash, zsh and ksh. */
static void write_quoted(FILE *out, const char *word)
{
    if (text_span(word, strlen(word), TEXT_LINE) == strlen(word)) {
        word_write(out, word);
        return;
    }
    fputs("$'", out);
    for (const unsigned char *at = (const unsigned char *)word; *at; at++)
        fprintf(out, *at < ' ' || *at > '~' || strchr("'\\!", *at) ? "\\%03o" : "%c", *at);
    fputc('\'', out);
}

void paste_word(FILE *out, const char *word)
{
    if (ftell(out) > 0)
        fputc(' ', out);
    write_quoted(out, word);
}

void paste_policy(FILE *out, const char *overrides)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+.,:=";
    fputs("LANEWAY_POLICY=", out);
    if (overrides[strspn(overrides, plain)])
        write_quoted(out, overrides);
    else
        fputs(overrides, out);
}

void paste_option(FILE *out, const char *name, const char *value)
{
    if (value) {
        paste_word(out, name);
        paste_word(out, value);
    }
}

void paste_declarations(FILE *out, const declarations *given)
{
    for (size_t i = 0; i < given->files.count; i++)
        paste_option(out, "--declarations", given->files.items[i]);
    for (size_t i = 0; i < given->texts.count; i++)
        paste_option(out, "--declare", given->texts.items[i]);
}
