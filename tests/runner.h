/* Declaring a test is all that it takes to have CTest run it, as FILE.NAME:
 *
 *     TEST(a_blank_value_holds_zero)
 *     {
 *         assert_int_equal(lw_get_int(value), 0);
 *     }
 *
 * Each test has a process of its own, a time limit, and an empty working directory that is kept
 * only if it fails. LANEWAY_POLICY starts unset. Any thread may use cmocka's assertions. */
#ifndef TESTS_RUNNER_H
#define TESTS_RUNNER_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

struct test {
    const char *file;
    const char *name;
    void (*body)(void);
    struct test *next;
};

void register_test(struct test *test);

#define TEST(name)                                                                                 \
    static void name(void);                                                                        \
    __attribute__((constructor)) static void register_##name(void)                                 \
    {                                                                                              \
        static struct test test = {__FILE__, #name, name, NULL};                                   \
        register_test(&test);                                                                      \
    }                                                                                              \
    static void name(void)

/* For what a platform cannot do. EMULATED is 1 under qemu-user, and 0 elsewhere. */
#define skip_if(condition, reason)                                                                 \
    do {                                                                                           \
        if (condition) {                                                                           \
            print_message("%s\n", reason);                                                         \
            skip();                                                                                \
        }                                                                                          \
    } while (0)

#define assert_contains(text, part) assert_contains_at(text, part, __FILE__, __LINE__)
void assert_contains_at(const char *text, const char *part, const char *file, int line);

#endif
