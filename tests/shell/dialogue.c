#include "tests/shell/dialogue.h"

#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PATIENCE_MS = 15000 };

static pid_t shell;
static int to_shell;
static int from_shell;

void set_to_path(const char *variable, const char *name)
{
    char here[PATH_MAX];
    char path[2 * PATH_MAX];
    assert_non_null(getcwd(here, sizeof here));
    snprintf(path, sizeof path, "%s/%s", here, name);
    setenv(variable, path, 1);
}

void furnish(void)
{
    set_to_path("HOME", "");
    unsetenv("XDG_STATE_HOME");
    unsetenv("EDITRC");
    unsetenv("CREXX_PROVIDER_PATH");
    setenv("TERM", "vt100", 1);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    assert_int_equal(mkdir("plugins", 0700), 0);
    copy_file(FIRST, "plugins/thing.rxplugin");
    copy_file(ECHO_PLUGIN, "plugins/echo.rxplugin");
}

static _Noreturn void become_shell(int in, int out)
{
    signal(SIGINT, SIG_DFL);
    dup2(in, STDIN_FILENO);
    dup2(out, STDOUT_FILENO);
    dup2(out, STDERR_FILENO);
    execl(COMMAND, COMMAND, "shell", "-P", "plugins", NULL);
    _Exit(EXIT_FAILURE);
}

pid_t start_on_pipes(void)
{
    int in[2];
    int out[2];
    assert_int_equal(pipe2(in, O_CLOEXEC) | pipe2(out, O_CLOEXEC), 0);
    if ((shell = fork()) == 0)
        become_shell(in[0], out[1]);
    close(in[0]);
    close(out[1]);
    to_shell = in[1];
    from_shell = out[0];
    return shell;
}

pid_t start_on_terminal(void)
{
    to_shell = from_shell = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    assert_int_equal(unlockpt(to_shell), 0);
    ioctl(to_shell, TIOCSWINSZ, &(struct winsize){.ws_row = 24, .ws_col = 200});
    int terminal = open(ptsname(to_shell), O_RDWR | O_NOCTTY | O_CLOEXEC);
    if ((shell = fork()) == 0) {
        setsid();
        ioctl(terminal, TIOCSCTTY, 0);
        become_shell(terminal, terminal);
    }
    close(terminal);
    return shell;
}

void say(const char *text)
{
    assert_int_equal(write(to_shell, text, strlen(text)), strlen(text));
}

const char *hear(const char *text)
{
    static char heard[1 << 16];
    size_t size = 0;
    for (heard[0] = '\0'; !strstr(heard, text); heard[size] = '\0') {
        struct pollfd source = {.fd = from_shell, .events = POLLIN};
        if (size + 1 == sizeof heard || poll(&source, 1, PATIENCE_MS) != 1 ||
            read(from_shell, heard + size, 1) != 1)
            fail_msg("the shell did not say <%s>, but <%s>", text, heard);
        size += heard[size] != '\0';
    }
    return heard;
}

int finish(void)
{
    if (to_shell != from_shell)
        close(to_shell);
    int status;
    assert_int_equal(waitpid(shell, &status, 0), shell);
    close(from_shell);
    return status;
}
