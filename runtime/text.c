#include "runtime/text.h"

#include "platform/memory.h"

#include <stdint.h>
#include <stdio.h>
#include <string.h>

static size_t count_ascii(const unsigned char *bytes, size_t length)
{
    size_t count = 0;
    for (uint64_t words[2]; length - count >= sizeof words; count += sizeof words) {
        memcpy(words, bytes + count, sizeof words);
        if ((words[0] | words[1]) & UINT64_C(0x8080808080808080))
            break;
    }
    while (count < length && bytes[count] < 0x80)
        count++;
    return count;
}

/* The length of the well-formed sequence that starts with a byte above 0x7F; or 0. The second
 * byte's range is what excludes overlong forms, surrogates and all above U+10FFFF. */
static size_t measure_sequence(const unsigned char *bytes, size_t available)
{
    unsigned char lead = bytes[0];
    size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    unsigned char lowest = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
    unsigned char highest = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
    if (lead < 0xC2 || lead > 0xF4 || length > available || bytes[1] < lowest || bytes[1] > highest)
        return 0;
    for (size_t i = 2; i < length; i++)
        if ((bytes[i] & 0xC0) != 0x80)
            return 0;
    return length;
}

bool lw_is_utf8(const char *text, size_t length)
{
    const unsigned char *bytes = (const unsigned char *)text;
    while (length > 0) {
        size_t step = *bytes < 0x80 ? count_ascii(bytes, length) : measure_sequence(bytes, length);
        if (step == 0)
            return false;
        bytes += step;
        length -= step;
    }
    return true;
}

char *lw_format_list(const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, arguments);
    char *text = length < 0 ? NULL : lw_allocate((size_t)length + 1);
    if (text)
        vsnprintf(text, (size_t)length + 1, format, again);
    va_end(again);
    return text;
}

char *lw_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = lw_format_list(format, arguments);
    va_end(arguments);
    return text;
}
