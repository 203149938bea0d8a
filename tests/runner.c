/* With no argument, lists the program's tests. With a name from that list, runs that test. */
#include "tests/runner.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static struct test *tests;

void register_test(struct test *test)
{
    static struct test **end = &tests;
    *end = test;
    end = &test->next;
}

void assert_contains_at(const char *text, const char *part, const char *file, int line)
{
    if (text && strstr(text, part))
        return;
    print_error("\"%s\" does not contain \"%s\"\n", text ? text : "(null)", part);
    _assert_true(0, "assert_contains", file, line);
}

static const char *full_name(const struct test *test)
{
    static char name[256];
    const char *file = strrchr(test->file, '/') + 1;
    snprintf(name, sizeof name, "%.*s.%s", (int)strcspn(file, "."), file, test->name);
    return name;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static void run_body(void **state)
{
    const struct test *test = *state;
    test->body();
}

static int run(struct test *test)
{
    char directory[] = SCRATCH_DIRECTORY "/XXXXXX";
    if (!mkdtemp(directory) || chdir(directory) != 0) {
        perror(directory);
        return EXIT_FAILURE;
    }
    unsetenv("LANEWAY_POLICY");
    /* Otherwise a failed assertion jumps, which only the test's first thread can do. */
    setenv("CMOCKA_TEST_ABORT", "1", 1);

    const struct CMUnitTest group[] = {
        {.name = test->name, .test_func = run_body, .initial_state = test}};
    if (cmocka_run_group_tests(group, NULL, NULL) != 0)
        return EXIT_FAILURE;
    return nftw(directory, remove_entry, 16, FTW_DEPTH | FTW_PHYS) ? EXIT_FAILURE : EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    for (struct test *test = tests; test; test = test->next) {
        if (argc == 1)
            puts(full_name(test));
        else if (strcmp(argv[1], full_name(test)) == 0)
            return run(test);
    }
    if (argc == 1)
        return EXIT_SUCCESS;
    fprintf(stderr, "%s: there is no test named %s\n", argv[0], argv[1]);
    return EXIT_FAILURE;
}
