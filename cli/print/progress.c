#include "cli/print/progress.h"

#include "cli/print/escape.h"
#include "cli/print/terminal.h"
#include "stress/sandbox/sandbox.h"
#include "stress/text/text.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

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
    char *line = escaped_format(format, arguments, NULL);
    va_end(arguments);

    size_t width = terminal_width(stderr);
    if (width > 0 && strlen(line) >= width)
        line[character_start(line, width - 1)] = '\0';
    fprintf(stderr, "%s\033[K\r", line);
    fflush(stderr);
    free(line);
}

void progress_end(void)
{
    if (is_capable_terminal(stderr))
        fputc('\r', stderr); /* over the terminal's ^C */
    progress_show("%s", "");
}
