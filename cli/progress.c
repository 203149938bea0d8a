#include "cli/progress.h"

#include "cli/memory.h"
#include "cli/output.h"
#include "stress/calls/text.h"
#include "stress/sandbox/sandbox.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

static _Atomic time_t interrupted_at; /* 0 until then */

/* A program such as timeout sends the signal twice at once, which is not impatience. */
static void on_interrupt(int number)
{
    time_t earlier = 0;
    if (!atomic_compare_exchange_strong(&interrupted_at, &earlier, time(NULL)) &&
        time(NULL) > earlier + 1)
        sandbox_tidy_up_and_die(number);
}

void progress_begin(void)
{
    struct sigaction action = {.sa_handler = on_interrupt, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaddset(&action.sa_mask, SIGINT);
    sigprocmask(SIG_UNBLOCK, &action.sa_mask, NULL);
}

bool progress_interrupted(void)
{
    return interrupted_at != 0;
}

/* Leaves the cursor at the start, so that whatever is printed next takes the line's place. A
 * character takes no more columns than bytes, so cutting by bytes keeps the line from wrapping. */
void progress_show(const char *format, ...)
{
    if (!is_capable_terminal(stderr))
        return;
    va_list arguments;
    va_start(arguments, format);
    char *text = formatted(format, arguments);
    va_end(arguments);
    char *line = escaped(text, NULL);

    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    if (window.ws_col > 0 && strlen(line) >= window.ws_col)
        line[character_start(line, window.ws_col - 1U)] = '\0';
    fprintf(stderr, "%s\033[K\r", line);
    fflush(stderr);
    free(line);
    free(text);
}

void progress_end(void)
{
    if (is_capable_terminal(stderr))
        fputc('\r', stderr); /* over the terminal's ^C */
    progress_show("%s", "");
}
