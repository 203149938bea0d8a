/* Laneway loads most functions' registers itself. Here libffi takes the other end: a closure of
 * random types finds its arguments where libffi says that the machine keeps them. */
#include "tests/fixture/fixture.h"

#include <dlfcn.h>
#include <ffi.h>
#include <stdio.h>

#ifdef __GLIBC__ /* for the specimen's resolver */

typedef struct c_type {
    const char *name;
    ffi_type *as;
    unsigned bits; /* 0 for a float */
    bool is_signed;
} c_type;

static const c_type INTEGERS[] = {
    {"bool", &ffi_type_uint8, 1, false},       {"int8_t", &ffi_type_sint8, 8, true},
    {"uint8_t", &ffi_type_uint8, 8, false},    {"int16_t", &ffi_type_sint16, 16, true},
    {"uint16_t", &ffi_type_uint16, 16, false}, {"int32_t", &ffi_type_sint32, 32, true},
    {"uint32_t", &ffi_type_uint32, 32, false}, {"int64_t", &ffi_type_sint64, 64, true},
    {"uint64_t", &ffi_type_uint64, 64, false}};
static const c_type REALS[] = {{"float", &ffi_type_float, 0, true},
                               {"double", &ffi_type_double, 0, true}};

typedef struct sample {
    const c_type *type;
    lw_value *value;
    union {
        uint64_t integer;
        float single;
        double real;
    } in_c;
} sample;

typedef struct exchange {
    size_t count;
    sample arguments[LW_MAX_C_PARAMETERS];
    sample result;
    size_t intact; /* arguments that arrived so */
} exchange;

static uint64_t random_word(void)
{
    uint64_t word = 0;
    for (size_t i = 0; i < sizeof word; i++)
        word = word << 8 | random_below(256);
    const uint64_t words[] = {0, UINT64_MAX, UINT64_MAX / 2, ~(UINT64_MAX / 2), word, word};
    return RANDOM_ITEM(words);
}

static sample random_sample(bool is_real)
{
    sample made = {is_real ? &RANDOM_ITEM(REALS) : &RANDOM_ITEM(INTEGERS), blank(), {0}};
    uint64_t word = random_word();
    double real = (double)(int64_t)word / 3;
    unsigned spare = 64 - made.type->bits;
    if (made.type->as == &ffi_type_float) {
        lw_set_float(made.value, made.in_c.single = (float)real);
    } else if (is_real) {
        lw_set_float(made.value, made.in_c.real = real);
    } else {
        made.in_c.integer =
            made.type->is_signed ? (uint64_t)((int64_t)word >> spare) : word >> spare;
        lw_set_int(made.value, (int64_t)made.in_c.integer);
    }
    return made;
}

/* A narrow result may have anything in the rest of its register. */
static void answer(ffi_cif *interface, void *result, void **arguments, void *data)
{
    exchange *call = data;
    for (size_t i = 0; i < call->count; i++)
        call->intact +=
            memcmp(arguments[i], &call->arguments[i].in_c, interface->arg_types[i]->size) == 0;
    memset(result, 0xA5, interface->rtype->size);
    memcpy(result, &call->result.in_c, call->result.type->as->size);
}

static void call_closure(exchange *call, void **target, size_t round)
{
    ffi_type *types[LW_MAX_C_PARAMETERS];
    lw_value *argv[LW_MAX_C_PARAMETERS];
    char text[512];
    char *end = text + sprintf(text, "/* %zu */ %s anything(", round, call->result.type->name);
    for (size_t i = 0; i < call->count; i++) {
        types[i] = call->arguments[i].type->as;
        argv[i] = call->arguments[i].value;
        end += sprintf(end, "%s%s", i ? ", " : "", call->arguments[i].type->name);
    }
    sprintf(end, ");");

    ffi_cif interface;
    ffi_type *returns = call->result.type->bits ? &ffi_type_uint64 : call->result.type->as;
    ffi_closure *closure = ffi_closure_alloc(sizeof *closure, target);
    assert_int_equal(
        ffi_prep_cif(&interface, FFI_DEFAULT_ABI, (unsigned)call->count, returns, types), FFI_OK);
    assert_int_equal(ffi_prep_closure_loc(closure, &interface, answer, call, *target), FFI_OK);

    lw_plugin *plugin;
    lw_value *result = blank();
    assert_ok(lw_load(main_vm(), SPECIMENS, &(lw_load_options){.declarations = text}, &plugin));
    assert_ok(lw_call(lw_plugin_proc(plugin, 0), call->count, argv, result));
    if (call->intact != call->count || lw_get_int(result) != lw_get_int(call->result.value) ||
        lw_get_float(result) != lw_get_float(call->result.value))
        fail_msg("%s", text);
    assert_ok(lw_unload(plugin));
    ffi_closure_free(closure);
}

TEST(numbers_of_every_type_arrive_where_libffi_looks_for_them)
{
    void **target = dlsym(dlopen(SPECIMENS, RTLD_NOW), "anything_leads_to");
    assert_non_null(target);
    size_t round = 0;
    for (size_t integers = 0; integers <= LW_MAX_C_PARAMETERS; integers++) {
        for (size_t reals = 0; integers + reals <= LW_MAX_C_PARAMETERS; reals++) {
            exchange call = {.count = integers + reals, .result = random_sample(random_below(2))};
            for (size_t i = 0, left = reals; i < call.count; i++) {
                bool is_real = random_below(call.count - i) < left;
                call.arguments[i] = random_sample(is_real);
                left -= is_real;
            }
            call_closure(&call, target, round++);
        }
    }
}

#endif
