#include "tests/command/run.h"

#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static char *out;
static char *err;
static json_t *report;

/* Reads to the end, which a terminal reports as an error, and closes the descriptor. */
static void read_all(int descriptor, char **text)
{
    size_t length;
    char block[4096];
    free(*text);
    FILE *stream = open_memstream(text, &length);
    for (ssize_t size; (size = read(descriptor, block, sizeof block)) > 0;)
        fwrite(block, 1, (size_t)size, stream);
    fclose(stream);
    close(descriptor);
}

static pid_t spawn(const char *const *argv, const char *out_path, const char *err_path)
{
    enum { FLAGS = O_WRONLY | O_CREAT | O_TRUNC | O_NOCTTY };
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, out_path, FLAGS, 0600);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, err_path, FLAGS, 0600);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    pid_t child;
    assert_int_equal(posix_spawn(&child, argv[0], &actions, NULL, (char *const *)argv, environ), 0);
    posix_spawn_file_actions_destroy(&actions);
    return child;
}

static pid_t spawn_and_read_terminal(const char *const *argv)
{
    int terminal = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    assert_int_equal(unlockpt(terminal), 0);
    setenv("TERM", "xterm", 1);
    pid_t child = spawn(argv, ptsname(terminal), ptsname(terminal));
    read_all(terminal, &out);
    return child;
}

printed run_program(destination where, int status, const char *const *argv)
{
    json_decref(report);
    report = NULL;

    pid_t child = where == TO_TERMINAL
                      ? spawn_and_read_terminal(argv)
                      : spawn(argv, where == TO_FILES ? "out" : "/dev/full", "err");
    int ending;
    assert_int_equal(waitpid(child, &ending, 0), child);
    if (where != TO_TERMINAL)
        read_all(open("out", O_RDONLY), &out);
    read_all(open("err", O_RDONLY), &err);

    if (!WIFEXITED(ending) || WEXITSTATUS(ending) != status) {
        fprintf(stderr, "%s%s", out, err);
        fail_msg("expected exit status %d; the wait status is %#x", status, ending);
    }
    return (printed){out, err};
}

void trespass_by(const char *variable, const char *deed, const char *name)
{
    char here[PATH_MAX];
    char order[2 * PATH_MAX];
    assert_non_null(getcwd(here, sizeof here));
    snprintf(order, sizeof order, "%s %s/%s", deed, here, name);
    setenv(variable, order, 1);
}

json_t *at(const char *path)
{
    json_error_t error;
    if (!report && !(report = json_loads(out, JSON_ALLOW_NUL, &error)))
        fail_msg("%s, in: %s", error.text, out);

    json_t *part = report;
    for (const char *step = path; *step; step += *step == '.') {
        size_t length = strcspn(step, ".");
        part = json_is_array(part) ? json_array_get(part, strtoul(step, NULL, 10))
                                   : json_object_getn(part, step, length);
        step += length;
    }
    if (!part)
        fail_msg("there is no %s in: %s", path, out);
    return part;
}

const char *text_at(const char *path)
{
    assert_true(json_is_string(at(path)));
    return json_string_value(at(path));
}

json_int_t number_at(const char *path)
{
    assert_true(json_is_integer(at(path)));
    return json_integer_value(at(path));
}
