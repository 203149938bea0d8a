/* A HashLink library, which needs nothing of HashLink's. */
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define NATIVE(name, letters)                                                                      \
    void *hlp_##name(const char **signature)                                                       \
    {                                                                                              \
        *signature = letters;                                                                      \
        return (void *)demo_##name;                                                                \
    }

int demo_add(int a, int b)
{
    return a + b;
}

double demo_mix(uint8_t c, uint16_t s, int64_t l, float f, double d, bool negate)
{
    return (negate ? -1 : 1) * (c + s + (double)l + f + d);
}

uint8_t *demo_invert(uint8_t *bytes, int length)
{
    for (int i = 0; i < length; i++)
        bytes[i] = (uint8_t)~bytes[i];
    return bytes;
}

void demo_stutter(uint8_t *out, const uint8_t *in, int length)
{
    for (int i = 0; i < 2 * length; i++)
        out[i] = in[i / 2];
}

int demo_next_ticket(void)
{
    static int tickets;
    return ++tickets;
}

void demo_nothing(void)
{
}

void demo_with_object(void)
{
}

void demo_with_closure(void)
{
}

void demo_to_abstract(void)
{
}

void demo_garbled(void)
{
}

NATIVE(add, "Pii_i")
NATIVE(mix, "Pcslfdb_d")
NATIVE(invert, "PBi_B")
NATIVE(stutter, "PBBi_v")
NATIVE(next_ticket, "P_i")
NATIVE(nothing, "P_v")
NATIVE(with_object, "PiOBi__v")
NATIVE(with_closure, "PPi_v_v")
NATIVE(to_abstract, "P_Xdemo_file_")
NATIVE(garbled, "Pi")
