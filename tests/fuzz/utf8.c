/* Bytes. The library agrees with iconv on what is UTF-8, and what the command writes always is. */
#include "runtime/values/utf8.h"
#include "stress/text/text.h"
#include "tests/fuzz/fuzz.h"

#include <iconv.h>

static bool iconv_accepts(char *text, size_t length)
{
    static iconv_t decoder;
    if (!decoder)
        decoder = iconv_open("UTF-32LE", "UTF-8");
    size_t room = 4 * length + 1;
    char *decoded = malloc(room);
    bool accepted = iconv(decoder, &text, &length, &(char *){decoded}, &room) == 0;
    free(decoded);
    return accepted;
}

static char *written(const char *text, size_t length, text_style style, size_t *size)
{
    char *output;
    FILE *out = open_memstream(&output, size);
    text_write(out, text, length, style);
    fclose(out);
    REQUIRE(iconv_accepts(output, *size));
    return output;
}

void fuzz(lw_vm *vm, char *text, size_t length)
{
    (void)vm;
    /* Moved up over its NUL, so that a read past the end is seen. */
    text = memmove(text + 1, text, length);
    bool valid = iconv_accepts(text, length);
    REQUIRE(lw_is_utf8(text, length) == valid);

    size_t size;
    char *repaired = written(text, length, TEXT_UNICODE, &size);
    REQUIRE(valid == (size == length && memcmp(repaired, text, length) == 0));
    free(repaired);

    char *line = written(text, length, TEXT_LINE, &size);
    for (size_t i = 0; i < size; i++)
        REQUIRE((unsigned char)line[i] >= ' ' && line[i] != '\x7f');
    free(line);
}
