/* Declared calls of the C library's functions, against libffi's alone. */
#include "bench/suites/fixture.h"
#include "bench/suites/suite.h"

#if LW_HAVE_FFI

#include <dlfcn.h>
#include <ffi.h>
#include <stdio.h>
#include <string.h>

enum { MOST_ARGUMENTS = 9, NUMBER = 8 };

static const char TEXT[] = "laneway!";

/* The letters are the result's and then the arguments': `i` int, `z` size_t, `d` double, and for
 * pointers `s` text, `b` bytes and `r` a blank. */
typedef struct declared_case {
    const char *name;
    const char *library;
    const char *prototype;
    const char *letters;
} declared_case;

static const declared_case cases[] = {
    {"getpagesize", "libc.so.6", "int getpagesize(void);", "i"},
    {"abs", "libc.so.6", "int abs(int j);", "ii"},
    {"ldexp", "libm.so.6", "double ldexp(double x, int exp);", "ddi"},
    {"strcmp", "libc.so.6", "int strcmp(const char *s1, const char *s2);", "iss"},
    {"memcmp", "libc.so.6", "int memcmp(const void s1[.n], const void s2[.n], size_t n);", "ibbz"},
    {"frexp", "libm.so.6", "double frexp(double x, int *exp);", "ddr"},
    {"strstr", "libc.so.6", "char *strstr(const char *haystack, const char *needle);", "sss"},
    {"strxfrm", "libc.so.6", "size_t strxfrm(char dest[.n], const char *src, size_t n);", "zrsz"},
    /* A function ignores surplus arguments. These go on the stack. */
    {"labs", "libc.so.6", "int labs(long, int, int, int, int, int, int, int);", "iziiiiiii"},
    {"fabs", "libm.so.6", "typedef double d; d fabs(d, d, d, d, d, d, d, d, d);", "dddddddddd"},
};

static TIMED void time_declared(bench_state *state, const void *argument)
{
    const declared_case *timed = argument;
    lw_vm *vm = NULL;
    succeeded(NULL, lw_vm_create(NULL, &vm));
    lw_load_options options = {.size = sizeof options, .declarations = timed->prototype};
    succeeded(vm, lw_load(vm, timed->library, &options, NULL));
    lw_proc *proc = lw_find(vm, timed->name);
    lw_value *argv[MOST_ARGUMENTS];
    size_t argc = strlen(timed->letters) - 1;
    for (size_t i = 0; i < argc; i++) {
        char letter = timed->letters[1 + i];
        argv[i] = lw_value_create(vm);
        lw_set_int(argv[i], letter == 'i' || letter == 'z' ? NUMBER : 0);
        lw_set_float(argv[i], letter == 'd' ? NUMBER : 0);
        lw_set_string(argv[i], letter == 's' ? TEXT : "");
        if (letter == 'b')
            lw_set_payload(argv[i], TEXT, NUMBER, NULL);
    }
    lw_value *result = lw_value_create(vm);
    succeeded(vm, lw_call(proc, argc, argv, result));
    for (uint64_t left = bench_start(state); left > 0; left--)
        lw_call(proc, argc, argv, result);
    bench_stop(state);
    lw_vm_destroy(vm);
}

static ffi_type *type_of(char letter)
{
    if (letter == 'i')
        return &ffi_type_sint;
    return letter == 'z' ? &ffi_type_uint64 : letter == 'd' ? &ffi_type_double : &ffi_type_pointer;
}

static TIMED void time_ffi_call(bench_state *state, const void *argument)
{
    const declared_case *timed = argument;
    void *library = dlopen(timed->library, RTLD_NOW);
    void (*function)(void) = FFI_FN(dlsym(library, timed->name));
    size_t whole = NUMBER;
    double real = NUMBER;
    char blank[2 * NUMBER];
    const void *text = TEXT;
    void *room = blank;
    ffi_type *types[MOST_ARGUMENTS];
    void *values[MOST_ARGUMENTS];
    unsigned count = (unsigned)strlen(timed->letters) - 1;
    for (size_t i = 0; i < count; i++) {
        char letter = timed->letters[1 + i];
        types[i] = type_of(letter);
        values[i] = strchr("iz", letter) ? (void *)&whole
                    : letter == 'd'      ? (void *)&real
                    : letter == 'r'      ? (void *)&room
                                         : (void *)&text;
    }
    ffi_cif interface;
    bool ready = function && ffi_prep_cif(&interface, FFI_DEFAULT_ABI, count,
                                          type_of(*timed->letters), types) == FFI_OK;
    succeeded(NULL, ready ? LW_OK : LW_UNRESOLVED);
    ffi_arg result;
    for (uint64_t left = bench_start(state); ready && left > 0; left--)
        ffi_call(&interface, function, &result, values);
    bench_stop(state);
    if (library)
        dlclose(library);
}

void bench_declared(const bench_settings *settings, bench_report *report)
{
    char bare[COUNT(cases)][64];
    double seconds = 0.004 * settings->scale;
    int repetitions = repetitions_of(settings, 15);
    for (size_t i = 0; i < COUNT(cases); i++) {
        snprintf(bare[i], sizeof bare[i], "%s, by ffi_call", cases[i].name);
        bench_add(cases[i].name, time_declared, &cases[i], seconds, repetitions);
        bench_add(bare[i], time_ffi_call, &cases[i], seconds, repetitions);
    }
    run_cases(report);
    for (size_t i = 0; i < COUNT(cases); i++)
        compare_row(
            add_row(report, bench_median(cases[i].name, "ns"), "ns", "%s", cases[i].prototype),
            "ffi_call", bench_median(bare[i], "ns"), BENCH_AT_MOST, 1.2);
}

#endif
