#include "tests/corpus/libraries/checksum.h"

#include <stdlib.h>

struct checksum_context {
    unsigned sum;
};

static checksum_context default_context;

unsigned checksum(const char *text)
{
    return checksum_in(&default_context, text);
}

checksum_context *checksum_open(void)
{
    return malloc(sizeof(checksum_context));
}

unsigned checksum_in(checksum_context *context, const char *text)
{
    context->sum = 1;
    for (; *text; text++)
        context->sum = context->sum * 31 + (unsigned char)*text;
    return context->sum;
}
