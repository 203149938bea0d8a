#include "cli/shell/editor.h"

#include "cli/memory.h"
#include "cli/print/output.h"
#include "cli/shell/history.h"
#include "cli/shell/interrupts.h"
#include "cli/shell/tab.h"
#include "stress/text/text.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/ttydefaults.h>
#include <unistd.h>

/* There is one terminal. The editor lasts until exit, since el_end does not free all of it. */
static struct {
    shell *owner;
    EditLine *line;
    History *past;
    FILE *screen;
    int typed_ahead; /* bytes that came before the prompt, and are still to be read */
    char prompt[64];
} editor;

static char *prompt(EditLine *line)
{
    (void)line;
    if (editor.owner->vm_count == 1)
        return "laneway> ";
    snprintf(editor.prompt, sizeof editor.prompt, "laneway[%s]> ", editor.owner->vm->name);
    return editor.prompt;
}

/* libedit's own handlers would pass each signal on to the whole process group. */
static bool await_key(EditLine *line)
{
    do {
        if (signal_pending(SIGINT))
            return false;
        if (signal_take(SIGWINCH))
            el_resize(line);
        if (signal_take(SIGCONT)) {
            el_set(line, EL_PREP_TERM, 0);
            el_set(line, EL_PREP_TERM, 1);
            el_set(line, EL_REFRESH);
        }
    } while (!await_ready(STDIN_FILENO, POLLIN));
    return !signal_pending(SIGINT);
}

/* As EL_GETCFN asks: 1 for a character, 0 at the end, -1 with errno for a failure. */
static int read_character(EditLine *line, wchar_t *character)
{
    for (mbstate_t state = {0};;) {
        char byte;
        if (!await_key(line)) {
            errno = EINTR;
            return -1;
        }
        if (read(STDIN_FILENO, &byte, 1) != 1)
            return 0;
        /* Linux hands over a Ctrl-D that was typed in canonical mode as a NUL. */
        if (editor.typed_ahead > 0 && editor.typed_ahead-- && byte == '\0')
            byte = CEOF;
        size_t size = mbrtowc(character, &byte, 1, &state);
        if (size <= 1)
            return 1;
        if (size == (size_t)-1)
            state = (mbstate_t){0};
    }
}

static unsigned char on_tab(EditLine *line, int key)
{
    (void)key;
    return tab_complete(line, editor.screen, editor.owner);
}

void editor_open(shell *owner)
{
    locale_t previous = uselocale(text_locale());
    editor.owner = owner;
    editor.screen = output_is_terminal() ? output() : stderr;
    editor.past = history_recall();
    EditLine *line = editor.line = allocated(el_init("laneway", stdin, editor.screen, stderr));
    el_set(line, EL_PROMPT, prompt);
    el_set(line, EL_GETCFN, read_character);
    el_set(line, EL_HIST, history, editor.past);
    el_set(line, EL_ADDFN, "laneway-complete", "Complete the word", on_tab);
    el_set(line, EL_EDITOR, "emacs");
    el_set(line, EL_BIND, "^R", "em-inc-search-prev", NULL);
    el_set(line, EL_BIND, "^W", "ed-delete-prev-word", NULL);
    el_set(line, EL_BIND, "\\e[3~", "ed-delete-next-char", NULL);
    el_source(line, NULL);
    el_set(line, EL_BIND, "^I", "laneway-complete", NULL);
    uselocale(previous);
}

char *editor_read(void)
{
    locale_t previous = uselocale(text_locale());
    fflush(output());
    signal_take(SIGINT);
    signal_take(SIGCONT);
    el_set(editor.line, EL_PREP_TERM, 1);
    ioctl(STDIN_FILENO, FIONREAD, &editor.typed_ahead);
    int count;
    const char *typed = el_gets(editor.line, &count);
    el_set(editor.line, EL_PREP_TERM, 0);

    char *line = NULL;
    if (signal_take(SIGINT)) {
        fputs("^C\n", editor.screen);
        line = allocated(strdup(""));
    } else if (typed) {
        line = allocated(strndup(typed, strcspn(typed, "\r\n")));
    } else {
        fputc('\n', editor.screen);
    }
    if (line && line[strspn(line, BLANKS)])
        history_remember(editor.past, line);
    fflush(editor.screen);
    uselocale(previous);
    return line;
}
