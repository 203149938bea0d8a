/* A legacy plugin: it claims nothing, so Laneway runs it on the lane, one call at a time.
 *
 * It needs that. The buffer, strtok's position and the count are shared by every thread. */
#include <rxpa/crexxpa.h>

#include <ctype.h>

static char slug[256];
static rxinteger made;

/* "Hello, Wide World" gives "hello-wide-world". A long title is cut short. */
PROCEDURE(make)
{
    static const char separators[] = " ,.;:!?";
    char *title = GETSTRING(ARG0); /* a copy, which the plugin may write to */
    const char *last = slug + sizeof slug - 1;
    char *end = slug;
    for (char *word = strtok(title, separators); word; word = strtok(NULL, separators)) {
        if (end > slug && end < last)
            *end++ = '-';
        while (*word && end < last)
            *end++ = (char)tolower((unsigned char)*word++);
    }
    *end = '\0';
    made++;
    RETURNSTR(slug);
}

PROCEDURE(count)
{
    RETURNINT(made);
}

LOADFUNCS
ADDPROC(make, "slug.make", "b", ".string", "title=.string");
ADDPROC(count, "slug.count", "b", ".int", "");
ENDLOADFUNCS
