#include "tests/fixture/fixture.h"

#include <dlfcn.h>
#include <errno.h>
#include <libgen.h>
#include <math.h>
#include <time.h>
#include <unistd.h>

#define LIBC "libc.so.6"

static lw_status declare(const char *library, const char *text, lw_plugin **plugin)
{
    return lw_load(main_vm(), library, &(lw_load_options){.declarations = text}, plugin);
}

static lw_proc *nth_declared(const char *library, const char *text, size_t index)
{
    lw_plugin *plugin;
    if (declare(library, text, &plugin) != LW_OK)
        fail_msg("%s: %s", text, lw_vm_error(main_vm()));
    return lw_plugin_proc(plugin, index);
}

static lw_proc *declared(const char *library, const char *text)
{
    return nth_declared(library, text, 0);
}

static lw_value *real(double content)
{
    lw_value *value = blank();
    lw_set_float(value, content);
    return value;
}

static lw_value *bytes(const char *content, size_t size)
{
    lw_value *value = blank();
    assert_ok(lw_set_payload(value, content, size, NULL));
    return value;
}

static lw_value *null(void)
{
    lw_value *value = blank();
    assert_ok(lw_set_class(value, LW_NULL_CLASS));
    return value;
}

static lw_value *result_of(lw_proc *proc, size_t argc, lw_value **argv)
{
    lw_value *result = blank();
    if (lw_call(proc, argc, argv, result) != LW_OK)
        fail_msg("%s", lw_vm_error(main_vm()));
    return result;
}

#define RESULT(proc, ...) result_of(proc, COUNT(VALUES(__VA_ARGS__)), VALUES(__VA_ARGS__))
#define INT(...) lw_get_int(RESULT(__VA_ARGS__))
#define REAL(...) lw_get_float(RESULT(__VA_ARGS__))
#define TEXT(...) lw_get_string(RESULT(__VA_ARGS__))
#define assert_is_null(value) assert_string_equal(lw_get_class(value), LW_NULL_CLASS)

static void assert_bytes(const lw_value *value, const char *expected, size_t size)
{
    size_t length;
    const void *held = lw_get_payload(value, &length, NULL);
    assert_int_equal(length, size);
    assert_memory_equal(held, expected, size);
}

TEST(a_prototype_may_be_pasted_in_any_of_these_ways)
{
    // NOLINTBEGIN(bugprone-suspicious-missing-comma): some have several lines
    static const char *const pastes[] = {
        "size_t strlen(const char *s)",
        ";;size_t strlen(char const*s);\n;",
        "\uFEFF#include <string.h>\r\n\r\nsize_t\r\n\tstrlen(const\u00A0char *s);\r\n",
        "#include <string.h> size_t strlen(const char *s);",
        "SYNOPSIS\n #include <string.h>\n size_t strlen(const char *s);\n"
        "Feature Test Macro Requirements for glibc (see feature_test_macros(7)):\n strlen(): x",
        "/* a ( comment */ extern size_t strlen (const char *__s) // another\n"
        "     __THROW __attribute_pure__ __nonnull ((1));",
        "[[deprecated(\"no\")]] __attribute__((pure)) size_t strlen(const char *restrict s);",
        "#ifdef __cplusplus\nextern \"C\" {\n#endif\nsize_t strlen(const char *_Nullable s);\n}",
        "extern \u201CC\u201D size_t strlen(const char s[]) noexcept;",
        "#define API \\\n extern\nAPI size_t CALL strlen(const char *s);",
        "#if defined A && (B \\\r\n || C)\n#endif\nextern size_t strlen(const char *s);",
        "ZEXTERN uLong ZEXPORT strlen OF((const char *s));",
        "__BEGIN_DECLS\nLUA_API size_t (strlen) (const char *s);\n__END_DECLS\n;",
        "DEPRECATED(\"why\") LZMA_API(size_t) strlen(const char *s) NOTHROW;",
        "BZ_EXTERN size_t BZ_API(strlen) (const char *s);",
        "typedef unsigned long int count, *counts; typedef const char *text; count strlen(text s)",
        "enum e { A = 1 << 2, B }; struct s { int a[2]; void (*f)(int); }; extern int x, y[];\n"
        "static inline int one(void) { return '}'; } size_t strlen(const char *s);",
        "size_t strlen(const char *s)\nFILE *tmpfile(void)\nint abs(int)",
        "size_t strlen(const char *s); int strlen(int);",
    };
    // NOLINTEND(bugprone-suspicious-missing-comma)
    for (size_t i = 0; i < COUNT(pastes); i++) {
        lw_proc *proc = declared(LIBC, pastes[i]);
        assert_string_equal(lw_describe(proc)->name, "strlen");
        assert_string_equal(lw_describe(proc)->arguments, "s=.string");
        assert_int_equal(INT(proc, string("four")), 4);
    }
}

TEST(c_types_appear_in_the_signature)
{
    static const char *const cases[][2] = {
        {"int abs()", ""},
        {"int abs(unsigned, long long int, bool, float, enum e)",
         "arg1=.int,arg2=.int,arg3=.boolean,arg4=.float,arg5=.int"},
        {"int abs(char *buf, size_t n)", "expose buf=.string,n=.int"},
        {"int abs(void dest[restrict .n], const void src[restrict .n], size_t n)",
         "expose dest=.binary,src=.binary,n=.int"},
        {"int abs(size_t n; void d[restrict n], size_t n)", "expose d=.binary,n=.int"},
        {"int abs(double x, int *exp)", "x=.float,expose ?exp=.int"},
        {"int abs(const double *a, const double *b, int n)", "a=.float[],b=.float[],n=.int"},
        {"int abs(unsigned short seed[3])", "expose seed=.int[]"},
        {"int abs(const time_t *t, struct tm *tm)", "t=.int,expose ?tm=.object"},
        {"int abs(const char *s, char **end, int base)", "s=.string,expose end=.string,base=.int"},
        {"int abs(void *p, FILE *f)", "expose p=.object,expose f=.object"},
        {"int abs(int argc, char *const argv[])", "argc=.int,argv=.string[]"},
        {"int abs(const char *, sqlite3 **)", "arg1=.string,expose ?arg2=.object"},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_string_equal(lw_describe(declared(LIBC, cases[i][0]))->arguments, cases[i][1]);

    const lw_proc_info *info = lw_describe(
        declared(LIBC, "extern char*\nctime_r(const time_t*t,char b[restrict 26]) __wur;"));
    assert_string_equal(info->prototype, "char *ctime_r(const time_t *t, char b[26])");
    assert_string_equal(info->signature->result.c->text, "char *");
    assert_int_equal(info->signature->parameters[1].type.c->count, 26);
    assert_int_equal(info->declared, LW_DECLARED_NONE);
    assert_int_equal(info->policy, LW_LEGACY);
}

TEST(what_is_not_supported_is_named_and_hurts_only_its_own_procedure)
{
    static const char *const cases[][2] = {
        {"int printf(const char *format, ...);", "variadic"},
        {"int vprintf(const char *format, va_list ap);", "va_list"},
        {"div_t div(int, int);", "its result (div_t) is a struct or union by value"},
        {"char *inet_ntoa(struct in_addr in);", "parameter 1 (struct in_addr) is a struct"},
        {"void qsort(void *, size_t, size_t, int (*f)(const void *, const void *));",
         "parameter 4 (int (*)(const void *, const void *)) is a function pointer"},
        {"typedef void hook(void); int atexit(hook *h);", "function pointer"},
        {"void (*signal(int sig, void (*func)(int)))(int);", "function pointer"},
        {"long double strtold(const char *, char **);", "long double"},
        {"double complex csqrt(double complex z);", "complex"},
        {"long labs(frob_t x);", "(frob_t) is of an unknown type"},
        {"#if A\ntypedef int n;\n#else\ntypedef long n;\n#endif\nn labs(n);", "unknown type"},
        {"#ifdef _WIN32\nint windows_only(void);\n#endif\n", "no such function"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        char text[200];
        snprintf(text, sizeof text, "%s int abs(int);", cases[i][0]);
        assert_status(CALL(declared(LIBC, text), NULL, blank()), LW_BAD_SIGNATURE);
        assert_error_has(cases[i][1]);
        assert_int_equal(INT(nth_declared(LIBC, text, 1), number(-3)), 3);
    }
}

TEST(text_that_is_no_prototype_fails_the_load_before_any_code_runs)
{
    static const char *const cases[][2] = {
        {"", "no prototype"},
        {"constructions", "no prototype"},
        {"int a(void);\nint b(int x", "line 2 of the declarations: expected a bracket that is"},
        {"int b(int x y);", "at 'y'"},
        {"int b(int,);", "expected a type at ')'"},
        {"int b(int, void);", "not void"},
        {"unsinged int b(void);", "at 'unsinged'"},
        {"b(int x);", "a type and then a name"},
        {"int b(void); /* oops", "never ends"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        assert_status(declare(SPECIMENS, cases[i][0], NULL), LW_BAD_SIGNATURE);
        assert_error_has(cases[i][1]);
    }
    assert_null(dlopen(SPECIMENS, RTLD_LAZY | RTLD_NOLOAD));
}

TEST(a_function_that_the_library_lacks_is_an_error_that_names_it)
{
    assert_status(declare(SPECIMENS, "int fail(int); int absent(void);", NULL), LW_UNRESOLVED);
    assert_error_has("has no function absent");
    assert_absent("fail");
    assert_status(declare(SPECIMENS, "int a_variable(void);", NULL), LW_UNRESOLVED);
    assert_error_has("only a variable");
    assert_status(declare("libm.so.6", "size_t strlen(const char *);", NULL), LW_UNRESOLVED);
    assert_error_has("that is in libc.so.6");
}

TEST(resolved_versioned_and_renamed_functions_are_the_ones_that_c_would_call)
{
    assert_true(REAL(declared("libm.so.6", "double pow(double, double)"), real(2), real(10)) ==
                1024);
    assert_in_range(INT(declared(LIBC, "time_t time(time_t *)"), null()), 1, time(NULL));
    lw_value *text = blank();
    lw_proc *posix = declared(LIBC, "int strerror_r(int errnum, char *buf, size_t buflen)");
    assert_int_equal(INT(posix, number(ENOENT), text, number(100)), 0);
    assert_string_equal(lw_get_string(text), strerror(ENOENT));
    assert_string_equal(TEXT(declared(LIBC, "char *basename(char *path)"), string("/a/b/")), "b");
    assert_string_equal(TEXT(declared(LIBC, "char *basename(const char *)"), string("/a/b/")), "");
    assert_int_equal(INT(declared(LIBC, "int other(int) __asm__ (\"\" \"abs\");"), number(-2)), 2);
}

TEST(a_soname_is_a_file_here_or_else_where_the_loader_looks)
{
    char folder[] = SPECIMENS;
    assert_status(declare("libspecimens.so", "int constructions(void)", NULL), LW_UNREADABLE);
    assert_error_has("cannot find libspecimens.so");
    setenv("LD_LIBRARY_PATH", dirname(folder), 1);
    lw_proc *found = declared("libspecimens.so", "int constructions(void)");
    assert_int_equal(lw_get_int(result_of(found, 0, NULL)), 1);
    assert_ptr_equal(declared(SPECIMENS, "int constructions(void)"), found);

    assert_null(dlopen("libresolv.so.2", RTLD_LAZY | RTLD_NOLOAD));
    assert_non_null(declared("libresolv.so.2", "unsigned ns_get16(const unsigned char *)"));
    assert_int_equal(symlink(SPECIMENS, "libm.so.6"), 0);
    assert_non_null(declared("libm.so.6", "int fail(int)"));
}

TEST(overrides_apply_to_declared_functions)
{
    lw_load_options options = {.declarations = "int abs(int); int rand(void);",
                               .policy = "abs=reentrant"};
    assert_ok(lw_load(main_vm(), LIBC, &options, NULL));
    assert_int_equal(lw_describe(find(main_vm(), "abs"))->policy, LW_REENTRANT);
    assert_int_equal(lw_describe(find(main_vm(), "rand"))->policy, LW_LEGACY);
}

TEST(an_integer_passes_whole_or_is_refused)
{
    static const struct {
        const char *prototype;
        int64_t least, most;
    } cases[] = {
        {"int8_t same_i8(signed char)", INT8_MIN, INT8_MAX},
        {"unsigned char same_u8(uint8_t)", 0, UINT8_MAX},
        {"short same_i16(int16_t)", INT16_MIN, INT16_MAX},
        {"uint16_t same_u16(short unsigned int)", 0, UINT16_MAX},
        {"int same_i32(pid_t)", INT32_MIN, INT32_MAX},
        {"unsigned same_u32(__uid_t)", 0, UINT32_MAX},
        {"_Bool same_bool(bool)", 0, 1},
        {"long same_i64(off_t)", INT64_MIN, INT64_MAX},
        {"uint64_t same_u64(unsigned long long)", INT64_MIN, INT64_MAX},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        lw_proc *same = declared(SPECIMENS, cases[i].prototype);
        assert_int_equal(INT(same, number(cases[i].least)), cases[i].least);
        assert_int_equal(INT(same, number(cases[i].most)), cases[i].most);
        if (cases[i].most == INT64_MAX)
            continue;
        assert_signal(CALL(same, NULL, number(cases[i].least - 1)), LW_SIGNAL_OUT_OF_RANGE);
        assert_signal(CALL(same, NULL, number(cases[i].most + 1)), LW_SIGNAL_OUT_OF_RANGE);
        assert_error_has("argument 1");
    }
}

TEST(floats_and_integers_mix_in_registers_and_on_the_stack)
{
    lw_proc *same = declared(SPECIMENS, "float same_float(float)");
    assert_true(REAL(same, real(0.1)) == 0.1F);
    assert_true(isinf(REAL(same, real(INFINITY))));
    assert_signal(CALL(same, NULL, real(1e300)), LW_SIGNAL_OUT_OF_RANGE);

    lw_proc *few = declared(SPECIMENS, "double in_registers(int8_t, float, uint16_t, double, int, "
                                       "float, long, int, int)");
    assert_true(REAL(few, number(-1), real(2), number(3), real(4), number(5), real(6), number(7),
                     number(8), number(9)) == 987654319);
    lw_proc *many = declared(SPECIMENS, "float on_the_stack(int, int, int, int, int, int, int8_t, "
                                        "float, int16_t, bool)");
    assert_true(REAL(many, number(1), number(2), number(3), number(4), number(5), number(6),
                     number(-1), real(0.5), number(-2), number(1)) == 7921.5);
    lw_proc *floats = declared(SPECIMENS, "double many_floats(float, double, double, double, "
                                          "double, double, double, double, float, int8_t)");
    lw_value *one = real(1);
    assert_true(REAL(floats, real(0.5), one, one, one, one, one, one, one, real(2), number(-1)) ==
                -792.5);
}

TEST(a_variadic_function_can_be_declared_with_the_parameters_that_it_is_given)
{
    lw_value *text = blank();
    RESULT(declared(LIBC, "int snprintf(char *s, size_t n, const char *, double, int)"), text,
           number(20), string("%.1f %d"), real(2.5), number(-3));
    assert_string_equal(lw_get_string(text), "2.5 -3");
}

TEST(a_returned_string_is_copied_whatever_its_bytes_and_null_is_not_empty)
{
    lw_proc *label = declared(SPECIMENS, "const char *label(int)");
    const char *first = TEXT(label, number(1));
    assert_string_equal(TEXT(label, number(2)), "label 2");
    assert_string_equal(first, "label 1");

    lw_proc *same = declared(SPECIMENS, "const char *same_text(const char *)");
    assert_string_equal(TEXT(same, string("caf\xE9")), "caf\xE9");
    assert_string_equal(TEXT(same, bytes("abc", 3)), "abc");
    assert_string_equal(lw_get_class(RESULT(same, string(""))), "");
    assert_is_null(RESULT(same, null()));
    assert_is_null(RESULT(same, NULL));
}

TEST(a_string_that_is_the_callers_to_free_can_be_freed)
{
    const char *text = "char *strdup(const char *); void free(void *);";
    lw_value *copy = RESULT(declared(LIBC, text), string("mine"));
    assert_string_equal(lw_get_string(copy), "mine");
    assert_int_not_equal(lw_get_int(copy), 0);
    RESULT(find(main_vm(), "free"), copy); /* or the sanitizer reports a leak */
}

TEST(a_buffer_that_is_written_gets_the_room_that_its_length_states)
{
    lw_proc *label = declared(SPECIMENS, "int label_r(int number, char *text, size_t size)");
    lw_value *text = string("a much longer text than the label");
    RESULT(label, number(7), text, number(100000));
    assert_string_equal(lw_get_string(text), "label 7");
    assert_int_equal(lw_get_string_length(text), 7);
    assert_signal(CALL(label, NULL, number(7), text, number(-1)), LW_SIGNAL_OUT_OF_RANGE);

    lw_proc *fill = declared(SPECIMENS, "void fill(void *bytes, size_t size, int with)");
    for (size_t round = 0; round < 200; round++) {
        char expected[600] = {0};
        size_t given = random_below(sizeof expected), size = random_below(sizeof expected);
        lw_value *buffer = bytes(expected, given);
        RESULT(fill, buffer, number((int64_t)size), number('x'));
        assert_bytes(buffer, memset(expected, 'x', size), size > given ? size : given);
    }
}

TEST(a_buffer_with_no_length_gets_room_for_the_other_arguments)
{
    static char long_text[100000];
    memset(long_text, 'a', sizeof long_text - 1);
    lw_value *text = string("b");
    lw_proc *append = declared(LIBC, "char *strcat(char *dst, const char *src)");
    assert_int_equal(strlen(TEXT(append, text, string(long_text))), sizeof long_text);
    assert_int_equal(lw_get_string_length(text), sizeof long_text);
}

TEST(a_buffer_whose_length_is_a_guess_gets_more_room_though_it_is_that_long)
{
    static const char *const prototypes[] = {
        "void stutter(uint8_t *out, const uint8_t *in, size_t length)",
        "void stutter(uint8_t out[2 * n], const uint8_t in[n], size_t n)"};
    for (size_t i = 0; i < COUNT(prototypes); i++) {
        lw_value *out = bytes("....", 4);
        RESULT(declared(SPECIMENS, prototypes[i]), out, bytes("abcd", 4), number(4));
        assert_bytes(out, "aabbccdd", 8);
    }
}

TEST(a_buffer_that_is_read_may_not_be_shorter_than_its_length)
{
    lw_proc *sum = declared(SPECIMENS, "unsigned sum_bytes(const unsigned char *b, size_t n)");
    assert_int_equal(INT(sum, bytes("\1\0\2", 3), number(3)), 3);
    assert_int_equal(INT(sum, string("ab"), number(2)), 'a' + 'b');
    assert_int_equal(INT(sum, blank(), number(0)), 0);
    assert_signal(CALL(sum, NULL, bytes("\1\0\2", 3), number(4)), LW_SIGNAL_INVALID_ARGUMENTS);
    assert_error_has("has 3 bytes, but its length is given as 4");

    lw_proc *padded = declared(SPECIMENS, "unsigned sum_bytes(const char *s, size_t n)");
    assert_int_equal(INT(padded, string("a"), number(100000)), 'a');
}

TEST(a_length_by_reference_says_how_much_was_written)
{
    lw_proc *pack = declared(SPECIMENS, "int pack(Bytef *out, uLongf *outLen, const Bytef *in, "
                                        "uLong inLen)");
    lw_value *out = blank(), *length = number(100);
    RESULT(pack, out, length, bytes("a\0b\0", 4), number(4));
    assert_int_equal(lw_get_int(length), 2);
    assert_bytes(out, "ab", 2);
}

TEST(an_overrun_that_the_prototype_did_not_foretell_is_reported)
{
    lw_value *numbers = blank();
    assert_signal(CALL(declared(SPECIMENS, "void two_numbers(int *n2)"), NULL, numbers),
                  LW_SIGNAL_OUT_OF_RANGE);
    assert_error_has("overrun");
    RESULT(declared(SPECIMENS, "void two_numbers(int numbers[2])"), numbers);
    assert_int_equal(lw_child_count(numbers), 2);
    assert_int_equal(lw_get_int(lw_child(numbers, 1)), 2);
}

TEST(arrays_are_children)
{
    lw_value *items = blank();
    assert_ok(lw_set_child_count(items, 2));
    lw_set_float(lw_child(items, 1), 1.5);
    assert_ok(lw_set_string(lw_child(items, 1), "four"));
    RESULT(declared(SPECIMENS, "void scale(double *v, size_t n, double)"), items, number(2),
           real(2));
    assert_true(lw_get_float(lw_child(items, 1)) == 3);

    lw_proc *total = declared(SPECIMENS, "size_t total_length(int argc, char *const argv[])");
    assert_int_equal(INT(total, number(2), items), 4);
    assert_signal(CALL(total, NULL, number(3), items), LW_SIGNAL_INVALID_ARGUMENTS);
}

TEST(pointers_to_scalars_and_into_strings_come_back)
{
    lw_value *exponent = blank(), *end = blank();
    lw_proc *split = declared("libm.so.6", "double frexp(double x, int *exp)");
    assert_true(REAL(split, real(0.125), exponent) == 0.5);
    assert_int_equal(lw_get_int(exponent), -2);
    assert_true(REAL(split, real(8)) == 0.5);
    lw_proc *parse = declared(LIBC, "long strtol(const char *nptr, char **endptr, int base)");
    assert_int_equal(INT(parse, string("12 apples"), end, number(10)), 12);
    assert_string_equal(lw_get_string(end), " apples");
}

TEST(a_string_that_is_passed_back_at_the_same_address_is_read_again)
{
    lw_proc *label = declared(SPECIMENS, "void label_into(int number, const char **text)");
    lw_value *text = blank();
    RESULT(label, number(1), text);
    RESULT(label, number(2), text);
    assert_string_equal(lw_get_string(text), "label 2");
}

TEST(a_library_may_keep_its_place_in_a_string_between_calls)
{
    lw_value *place = blank(), *comma = string(",");
    lw_proc *next = declared(LIBC, "char *strtok_r(char *str, const char *delim, char **saveptr)");
    assert_string_equal(TEXT(next, string("a,b,c"), comma, place), "a");
    assert_string_equal(TEXT(next, null(), comma, place), "b");
    assert_string_equal(TEXT(next, null(), comma, place), "c");
    assert_is_null(RESULT(next, null(), comma, place));

    lw_value *rest = string("x,y");
    lw_proc *separate = declared(LIBC, "char *strsep(char **stringp, const char *delim)");
    assert_string_equal(TEXT(separate, rest, comma), "x");
    assert_string_equal(TEXT(separate, rest, comma), "y");
    assert_is_null(RESULT(separate, rest, comma));
}

TEST(opaque_pointers_go_from_one_call_to_the_next)
{
    declared(SPECIMENS, "typedef struct counter counter; counter *counter_new(long);"
                        "int counter_open(long, counter **); long counter_next(counter *);"
                        "void counter_free(counter *);");
    lw_proc *next = find(main_vm(), "counter_next");
    lw_value *made = RESULT(find(main_vm(), "counter_new"), number(10)), *opened = blank();
    RESULT(find(main_vm(), "counter_open"), number(-1), opened);
    assert_int_equal(INT(next, opened), -1);
    RESULT(find(main_vm(), "counter_open"), number(20), opened);
    assert_int_equal(INT(next, made), 11);
    assert_int_equal(INT(next, opened), 21);
    assert_int_equal(INT(next, made), 12);
    RESULT(find(main_vm(), "counter_free"), made);
    RESULT(find(main_vm(), "counter_free"), opened);

    assert_signal(CALL(declared(LIBC, "int fclose(FILE *)"), NULL, blank()),
                  LW_SIGNAL_INVALID_ARGUMENTS);
}

TEST(a_blank_value_is_a_struct_of_zeros_that_lasts)
{
    static const struct {
        const char *members;
        size_t size;
    } cases[] = {{"", 65536},
                 {"struct counter { long count; char c; int a[3], *p; };", 32},
                 {"struct counter { long count; char rest[100000]; };", 100008},
                 {"struct counter { long count; char rest[SIZE]; };", 65536}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        char text[200];
        snprintf(text, sizeof text, "%s long counter_next(struct counter *);", cases[i].members);
        lw_value *state = blank();
        assert_int_equal(INT(declared(SPECIMENS, text), state), 1);
        assert_int_equal(INT(declared(SPECIMENS, text), state), 2);
        size_t size;
        lw_get_payload(state, &size, NULL);
        assert_int_equal(size, cases[i].size);
    }
}

TEST(structs_get_room_for_their_count_and_a_path_has_no_length)
{
    lw_value *items = blank();
    RESULT(declared(SPECIMENS, "struct s { int a; }; void fill(struct s *, size_t count, int)"),
           items, number(100000), number(1));
    size_t size;
    lw_get_payload(items, &size, NULL);
    assert_int_equal(size, 100000 * sizeof(int));
    lw_proc *cut = declared(LIBC, "int truncate(const char *path, off_t length)");
    assert_int_equal(INT(cut, string("absent"), number(INT64_C(1) << 40)), -1);
}

TEST(bytes_are_followed_by_a_nul)
{
    lw_proc *length = declared(LIBC, "size_t strlen(const unsigned char *, int)");
    for (size_t size = 1; size < 40; size++)
        assert_int_equal(
            INT(length, bytes("0123456789012345678901234567890123456789", size), number(1)), size);
}

TEST(a_returned_struct_of_plain_data_is_copied)
{
    declared(LIBC, "struct tm *gmtime(const time_t *); char *asctime(const struct tm *);");
    lw_value *first = RESULT(find(main_vm(), "gmtime"), number(0));
    RESULT(find(main_vm(), "gmtime"), number(1000000000));
    assert_string_equal(TEXT(find(main_vm(), "asctime"), first), "Thu Jan  1 00:00:00 1970\n");
}

TEST(errno_is_as_the_function_left_it)
{
    lw_proc *fail = declared(SPECIMENS, "int fail(int)");
    lw_value *code = number(ENOSPC);
    assert_ok(CALL(fail, code, code));
    assert_int_equal(errno, ENOSPC);
}

TEST(hashlink_natives_with_scalars_and_bytes_can_be_called)
{
    assert_int_equal(symlink(NATIVES, "renamed.hdll"), 0);
    assert_int_equal(lw_plugin_describe(load(main_vm(), "renamed.hdll"))->proc_count, 10);
    lw_proc *add = find(main_vm(), "demo.add");
    assert_string_equal(lw_describe(add)->prototype, "Pii_i");
    assert_int_equal(lw_describe(add)->policy, LW_LEGACY);
    assert_int_equal(INT(add, number(2), number(-5)), -3);
    assert_true(REAL(find(main_vm(), "demo.mix"), number(255), number(65535), number(10), real(0.5),
                     real(0.25), number(1)) == -65800.75);
    assert_int_equal(call_for_int(main_vm(), "demo.next_ticket"), 1);
    assert_int_equal(call_for_int(main_vm(), "demo.nothing"), 0);

    lw_value *buffer = bytes("\x0F\xF0", 2);
    assert_bytes(RESULT(find(main_vm(), "demo.invert"), buffer, number(2)), "\xF0\x0F", 2);
    RESULT(find(main_vm(), "demo.invert"), buffer, number(3));
    assert_bytes(buffer, "\x0F\xF0\xFF", 3);
    RESULT(find(main_vm(), "demo.stutter"), buffer, bytes("abc", 3), number(3));
    assert_bytes(buffer, "aabbcc", 6);
}

TEST(the_other_hashlink_natives_are_listed_with_the_reason)
{
    static const char *const cases[][2] = {{"demo.with_object", "parameter 2 is an object"},
                                           {"demo.with_closure", "parameter 1 is a closure"},
                                           {"demo.to_abstract", "its result is an abstract"},
                                           {"demo.garbled", "\"Pi\", is not understood"}};
    load(main_vm(), NATIVES);
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_contains(lw_describe(find(main_vm(), cases[i][0]))->problem, cases[i][1]);
}
