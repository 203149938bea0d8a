/* Does what a shell must survive. Edition 0 crashes as it is loaded. */
#include <rxpa/crexxpa.h>

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* Only outside the sandbox can it make the file that LOADED_MARK names. */
__attribute__((constructor)) static void leave_mark(void)
{
    if (EDITION == 0)
        abort();
    while (getenv("HANG_WHILE_LOADING"))
        pause();
    const char *mark = getenv("LOADED_MARK");
    if (mark)
        close(open(mark, O_WRONLY | O_CREAT, 0600));
}

PROCEDURE(edition)
{
    RETURNINT(EDITION);
}

/* Libraries that the command uses have functions of these names. */
__attribute__((visibility("default"))) rxinteger history, crc32;

PROCEDURE(count)
{
    history = ++crc32;
    RETURNINT(history);
}

PROCEDURE(crash)
{
    abort();
}

PROCEDURE(leave)
{
    exit((int)GETINT(ARG0));
}

PROCEDURE(hang)
{
    puts("hanging");
    for (;;)
        pause();
}

PROCEDURE(eat)
{
    RETURNINT(getchar());
}

PROCEDURE(mutter)
{
    fputs("mutter", stderr);
    printf("ing ");
    RETURNINT(0);
}

PROCEDURE(split)
{
    RETURNINT(fork() > 0);
}

PROCEDURE(process)
{
    RETURNINT(getpid());
}

static char *made_up_name(void)
{
    static char name[32];
    snprintf(name, sizeof name, "made.up%d", getpid() > 0);
    return name;
}

LOADFUNCS
ADDPROC(edition, "way.edition", "b", ".int", "");
ADDPROC(count, "way.count", "b", ".int", "");
ADDPROC(crash, "way.crash", "b", ".void", "");
ADDPROC(leave, "way.leave", "b", ".void", "status=.int");
ADDPROC(hang, "way.hang", "b", ".void", "");
ADDPROC(eat, "way.eat", "b", ".int", "");
ADDPROC(mutter, "way.mutter", "b", ".int", "");
ADDPROC(split, "way.split", "b", ".int", "");
ADDPROC(process, "way.process", "b", ".int", "");
ADDPROC(edition, "quit", "b", ".int", "");
ADDPROC(edition, made_up_name(), "b", ".int", "");
ENDLOADFUNCS
