/* Unsafe: the comparator learns the direction from a static, since qsort passes it no context. */
#include <rxpa/crexxpa.h>

#include <stdlib.h>

RXPA_PLUGIN_PROCESS_REENTRANT

static int direction;

static int compare(const void *left, const void *right)
{
    return direction * (*(const char *)left - *(const char *)right);
}

PROCEDURE(sort)
{
    char digits[] = "31415926";
    direction = GETINT(ARG0) > 0 ? 1 : -1;
    qsort(digits, strlen(digits), 1, compare);
    RETURNSTR(digits);
}

LOADFUNCS
ADDPROC(sort, "sort_order.sort", "b", ".string", "ascending=.int");
ENDLOADFUNCS
