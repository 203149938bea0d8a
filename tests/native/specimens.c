/* A plain C library, with a function for each way of passing something. */
#include <errno.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SAME(name, type)                                                                           \
    type same_##name(type value)                                                                   \
    {                                                                                              \
        return value;                                                                              \
    }

SAME(i8, int8_t)
SAME(u8, uint8_t)
SAME(i16, int16_t)
SAME(u16, uint16_t)
SAME(i32, int32_t)
SAME(u32, uint32_t)
SAME(i64, int64_t)
SAME(u64, uint64_t)
SAME(bool, bool)
SAME(float, float)
SAME(double, double)
SAME(text, const char *)

int a_variable;
static int constructed;

__attribute__((constructor)) static void construct(void)
{
    constructed++;
}

int constructions(void)
{
    return constructed;
}

double in_registers(int8_t a, float b, uint16_t c, double d, int e, float f, long g, int h, int i)
{
    return a + 1e1 * b + 1e2 * c + 1e3 * d + 1e4 * e + 1e5 * f + 1e6 * (double)g + 1e7 * h +
           1e8 * i;
}

float on_the_stack(int a, int b, int c, int d, int e, int f, int8_t g, float h, int16_t i, bool j)
{
    return (float)(a + b + c + d + e + f + 100 * g + 1000 * i + 10000 * j) + h;
}

double many_floats(float a, double b, double c, double d, double e, double f, double g, double h,
                   float i, int8_t j)
{
    return a + b + c + d + e + f + g + h + 100 * i + 1000 * j;
}

#ifdef __GLIBC__
/* Each look-up of `anything` gives what this then holds. */
void (*anything_leads_to)(void);

__attribute__((used)) static void (*resolve_anything(void))(void)
{
    return anything_leads_to;
}

void anything(void) __attribute__((ifunc("resolve_anything")));
#endif

const char *label(int number)
{
    static char text[32];
    snprintf(text, sizeof text, "label %d", number);
    return text;
}

int label_r(int number, char *text, size_t size)
{
    return snprintf(text, size, "label %d", number);
}

void label_into(int number, const char **text)
{
    *text = label(number);
}

void stutter(uint8_t *out, const uint8_t *in, size_t length)
{
    for (size_t i = 0; i < 2 * length; i++)
        out[i] = in[i / 2];
}

unsigned sum_bytes(const unsigned char *bytes, size_t length)
{
    unsigned sum = 0;
    while (length-- > 0)
        sum += bytes[length];
    return sum;
}

void fill(void *bytes, size_t size, int with)
{
    memset(bytes, with, size);
}

int pack(uint8_t *out, size_t *out_length, const uint8_t *in, size_t in_length)
{
    size_t used = 0;
    for (size_t i = 0; i < in_length && used < *out_length; i++)
        if (in[i])
            out[used++] = in[i];
    *out_length = used;
    return 0;
}

void scale(double *numbers, size_t count, double by)
{
    while (count-- > 0)
        numbers[count] *= by;
}

void two_numbers(int *numbers)
{
    numbers[0] = 1;
    numbers[1] = 2;
}

size_t total_length(int argc, char *const argv[])
{
    size_t total = 0;
    for (int i = 0; i < argc; i++)
        total += strlen(argv[i]);
    return total;
}

int fail(int code)
{
    errno = code;
    return -1;
}

int always_fail(void)
{
    return fail(EACCES);
}

struct counter {
    long count;
};

struct counter *counter_new(long start)
{
    struct counter *made = malloc(sizeof *made);
    if (made)
        made->count = start;
    return made;
}

int counter_open(long start, struct counter **opened)
{
    *opened = start < 0 ? NULL : counter_new(start);
    return *opened ? 0 : -1;
}

long counter_next(struct counter *counter)
{
    return counter ? ++counter->count : -1;
}

void counter_free(struct counter *counter)
{
    free(counter);
}

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

struct counter *counter_locked(long start)
{
    static struct counter only;
    pthread_mutex_lock(&mutex);
    only.count = start;
    pthread_mutex_unlock(&mutex);
    return &only;
}

/* It counts its users. */
struct counter *counter_shared(void)
{
    static struct counter only;
    pthread_mutex_lock(&mutex);
    only.count++;
    pthread_mutex_unlock(&mutex);
    return &only;
}

long follow(long *const *chain)
{
    return **chain;
}
