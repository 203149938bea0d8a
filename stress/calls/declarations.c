#include "stress/calls/declarations.h"

#include "stress/text/text.h"
#include "stress/text/text_file.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* No declaration starts with @, and none has a dot or a slash but lacks all of C's punctuation. */
static const char *file_named_by(const char *text)
{
    if (*text == '@')
        return text + 1;
    bool looks_like_path = strpbrk(text, "./") && !strpbrk(text, "(;#*");
    return looks_like_path || access(text, F_OK) == 0 ? text : NULL;
}

/* A piece may lack its last semicolon, or end in a comment. */
static void add_text(FILE *out, const char *text)
{
    fprintf(out, "%s%s", ftell(out) > 0 ? "\n;" : "", text);
}

static bool add_file(FILE *out, const char *path, problem *why)
{
    char *text = text_file_read(path, "the declarations", why);
    if (!text)
        return false;
    bool is_blank = !text[strspn(text, BLANKS)];
    add_text(out, text);
    free(text);
    return !is_blank || problem_set(why, PROBLEM_USAGE, "there are no declarations in %s", path);
}

bool declarations_join(const declarations *given, char **joined, problem *why)
{
    *joined = NULL;
    if (given->files.count + given->texts.count == 0)
        return true;
    size_t length;
    FILE *out = open_memstream(joined, &length);
    if (!out)
        return problem_no_memory(why);
    bool ok = true;
    for (size_t i = 0; ok && i < given->files.count; i++)
        ok = add_file(out, given->files.items[i], why);
    for (size_t i = 0; ok && i < given->texts.count; i++) {
        const char *file = file_named_by(given->texts.items[i]);
        if (file)
            ok = add_file(out, file, why);
        else
            add_text(out, given->texts.items[i]);
    }
    *joined = text_finish(out, joined);
    return ok && (*joined || problem_no_memory(why));
}
