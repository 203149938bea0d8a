#include "stress/text/lines.h"

#include <errno.h>
#include <iconv.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { BLOCK = 16 << 10, LONGEST_LINE = LW_MAX_BYTES };

static const char byte_order_mark[] = "\xEF\xBB\xBF";

struct line_reader {
    int descriptor;
    bool sniffed;
    iconv_t converter; /* NULL unless the text is wide */
    char raw[BLOCK];   /* read, but not yet decoded */
    size_t raw_size;
    bool ended;
    bool damaged; /* what follows the text cannot be decoded */

    /* The next line starts at text[start], and has no end before text[scanned]. text[size] is 0. */
    char *text;
    size_t start, scanned, size, capacity;
    bool after_cr;
};

line_reader *lines_open(int descriptor)
{
    line_reader *in = malloc(sizeof *in);
    char *text = calloc(1, 1);
    if (!in || !text) {
        free(in);
        free(text);
        return NULL;
    }
    *in = (line_reader){.descriptor = descriptor, .text = text, .capacity = 1};
    return in;
}

void lines_close(line_reader *in)
{
    if (!in)
        return;
    if (in->converter)
        iconv_close(in->converter);
    free(in->text);
    free(in);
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

static void sniff(line_reader *in)
{
    const char *encoding = wide_encoding(in->raw, in->raw_size);
    iconv_t converter = encoding ? iconv_open("UTF-8", encoding) : NULL;
    in->converter = (intptr_t)converter == -1 ? NULL : converter;
    in->sniffed = true;
}

/* Drops the lines that have been given, and makes room for what is raw, which decoding may double.
 */
static bool make_room(line_reader *in)
{
    in->size -= in->start;
    in->scanned -= in->start;
    memmove(in->text, in->text + in->start, in->size + 1);
    in->start = 0;
    size_t needed = in->size + 2 * in->raw_size + 1;
    if (needed <= in->capacity)
        return true;
    char *text = realloc(in->text, 2 * needed);
    if (!text)
        return false;
    in->text = text;
    in->capacity = 2 * needed;
    return true;
}

static void decode(line_reader *in)
{
    char *from = in->raw;
    char *to = in->text + in->size;
    size_t room = in->capacity - in->size - 1;
    if (!in->converter) {
        to = mempcpy(to, from, in->raw_size);
        in->raw_size = 0;
    } else if (iconv(in->converter, &from, &in->raw_size, &to, &room) == (size_t)-1) {
        in->damaged = errno != EINVAL || in->ended;
        memmove(in->raw, from, in->raw_size);
    }
    *to = '\0';
    in->size = (size_t)(to - in->text);
}

static bool read_more(line_reader *in, problem *why)
{
    if (in->size - in->start > LONGEST_LINE)
        return problem_set(why, PROBLEM_USAGE, "the line is longer than %d bytes", LONGEST_LINE);
    ssize_t size = TEMP_FAILURE_RETRY(
        read(in->descriptor, in->raw + in->raw_size, sizeof in->raw - in->raw_size));
    if (size < 0)
        return problem_set(why, PROBLEM_USAGE, "%s", strerror(errno));
    in->raw_size += (size_t)size;
    in->ended = size == 0;
    if (!make_room(in))
        return problem_no_memory(why);
    if (!in->sniffed && (in->raw_size >= 2 || in->ended))
        sniff(in);
    if (in->sniffed)
        decode(in);
    return true;
}

bool lines_at_hand(line_reader *in)
{
    if (in->after_cr && in->start < in->size) {
        in->scanned = in->start += in->text[in->start] == '\n';
        in->after_cr = false;
    }
    in->scanned += strcspn(in->text + in->scanned, "\r\n");
    return in->text[in->scanned] != '\0';
}

bool lines_next(line_reader *in, char **line, problem *why)
{
    while (!lines_at_hand(in)) {
        if (in->scanned < in->size || in->damaged)
            return problem_set(why, PROBLEM_USAGE, "there is %s; save the file as UTF-8 text",
                               in->scanned < in->size ? "a NUL byte" : "a broken character");
        if (in->ended)
            break;
        if (!read_more(in, why))
            return false;
    }
    *line = in->start < in->size ? in->text + in->start : NULL;
    in->after_cr = in->text[in->scanned] == '\r';
    in->text[in->scanned] = '\0';
    in->start = in->scanned += in->scanned < in->size;

    /* Files that were joined have a mark at the start of each. */
    while (*line && strncmp(*line, byte_order_mark, strlen(byte_order_mark)) == 0)
        *line += strlen(byte_order_mark);
    return true;
}
