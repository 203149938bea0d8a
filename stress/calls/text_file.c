#include "stress/calls/text_file.h"

#include "stress/calls/text.h"

#include <errno.h>
#include <iconv.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_MEGABYTES = 64 };

static const char byte_order_mark[] = "\xEF\xBB\xBF";

/* Sets errno on failure. The limit also ends /dev/zero. */
static char *read_bytes(const char *path, size_t *size)
{
    FILE *in = fopen(path, "re");
    if (!in)
        return NULL;
    char *bytes = NULL;
    FILE *out = open_memstream(&bytes, size);
    int error = out ? 0 : ENOMEM;
    char block[BUFSIZ];
    while (!error && !feof(in)) {
        fwrite(block, 1, fread(block, 1, sizeof block, in), out);
        if (ferror(in))
            error = errno;
        else if (ftell(out) > MOST_MEGABYTES << 20)
            error = EFBIG;
    }
    fclose(in);
    bytes = out ? text_finish(out, &bytes) : NULL;
    if (bytes && !error)
        return bytes;
    free(bytes);
    errno = error ? error : ENOMEM;
    return NULL;
}

/* With no mark, the first character is taken for ASCII. NULL if the text is not wide. */
static const char *wide_encoding(const char *bytes, size_t size)
{
    if (size >= 4 && (!memcmp(bytes, "\xFF\xFE\0\0", 4) || !memcmp(bytes, "\0\0\xFE\xFF", 4)))
        return "UTF-32";
    if (size >= 2 && (!memcmp(bytes, "\xFF\xFE", 2) || !memcmp(bytes, "\xFE\xFF", 2)))
        return "UTF-16";
    if (size >= 2 && !bytes[0] != !bytes[1])
        return bytes[0] ? "UTF-16LE" : "UTF-16BE";
    return NULL;
}

static char *to_utf8(const char *encoding, char *bytes, size_t *size)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return NULL;
    size_t room = 2 * *size;
    char *text = calloc(room + 1, 1);
    char *end = text;
    if (text && iconv(converter, &bytes, size, &end, &room) == (size_t)-1) {
        free(text);
        end = text = NULL;
    }
    iconv_close(converter);
    *size = text ? (size_t)(end - text) : 0;
    return text;
}

/* Files that were joined with cat have a mark at the start of each. */
static void tidy_lines(char *text)
{
    char *to = text;
    for (const char *from = text; *from;) {
        if (strncmp(from, byte_order_mark, strlen(byte_order_mark)) == 0)
            from += strlen(byte_order_mark);
        while (*from && *from != '\r' && *from != '\n')
            *to++ = *from++;
        if (*from) {
            from += from[0] == '\r' && from[1] == '\n' ? 2 : 1;
            *to++ = '\n';
        }
    }
    *to = '\0';
}

char *text_file_read(const char *path, const char *contents, problem *why)
{
    size_t size;
    char *text = read_bytes(path, &size);
    if (!text) {
        int error = errno;
        problem_set(why, PROBLEM_USAGE, "cannot read %s in %s: %s", contents, path,
                    strerror(error));
        if (error == EFBIG)
            problem_append(why, " (the limit is %d MB)", MOST_MEGABYTES);
        return NULL;
    }
    const char *encoding = wide_encoding(text, size);
    if (encoding) {
        char *wide = text;
        text = to_utf8(encoding, wide, &size);
        free(wide);
    }
    if (text && strlen(text) == size) {
        tidy_lines(text);
        return text;
    }
    free(text);
    problem_set(why, PROBLEM_USAGE, "cannot read %s in %s: it is not text; save it as UTF-8",
                contents, path);
    return NULL;
}
