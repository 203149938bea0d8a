/* Lines to paste into a shell. Whatever the paths and calls hold, pasting one does only what it
 * says. */
#include "cli/check/report.h"

#include "cli/memory.h"
#include "stress/text/text.h"

#include <errno.h>
#include <stdlib.h>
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

static void write_word(FILE *out, const char *word)
{
    if (ftell(out) > 0)
        fputc(' ', out);
    write_quoted(out, word);
}

static void write_policy(FILE *out, const char *overrides)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+.,:=";
    fputs("LANEWAY_POLICY=", out);
    if (overrides[strspn(overrides, plain)])
        write_quoted(out, overrides);
    else
        fputs(overrides, out);
}

char *policy_line(const char *overrides)
{
    if (!overrides)
        return NULL;
    char *text;
    size_t length;
    FILE *out = allocated(open_memstream(&text, &length));
    write_policy(out, overrides);
    return allocated(text_finish(out, &text));
}

static void write_option(FILE *out, const char *name, const char *value)
{
    if (value) {
        write_word(out, name);
        write_word(out, value);
    }
}

char *replay_command(const check_plan *plan, const check_witness *witness)
{
    char *text;
    size_t length;
    FILE *out = allocated(open_memstream(&text, &length));
    const char *in_force = secure_getenv("LANEWAY_POLICY");
    if (in_force && *in_force)
        write_policy(out, in_force);
    write_word(out, program_invocation_name);
    write_word(out, "check");
    write_option(out, "--policy", plan->options.policy);
    for (size_t i = 0; i < plan->declared.files.count; i++)
        write_option(out, "--declarations", plan->declared.files.items[i]);
    for (size_t i = 0; i < plan->declared.texts.count; i++)
        write_option(out, "--declare", plan->declared.texts.items[i]);
    write_option(out, "--replay", witness->replay);
    if (plan->without_sandbox)
        write_word(out, "--no-sandbox");
    bool options_ended = false;
    for (size_t i = 0; i < plan->paths.count; i++) {
        if (*plan->paths.items[i] == '-' && !options_ended) {
            write_word(out, "--");
            options_ended = true;
        }
        write_word(out, plan->paths.items[i]);
    }
    return allocated(text_finish(out, &text));
}
