/* Unsafe: nodes are recycled through a list that has no lock, so two calls can take the same one.
 */
#include <rxpa/crexxpa.h>

#include <stdlib.h>

RXPA_PLUGIN_PROCESS_REENTRANT

typedef struct node {
    struct node *next;
    rxinteger value;
} node;

static node *spare;

static node *take(void)
{
    node *taken = spare;
    if (!taken)
        return malloc(sizeof *taken);
    spare = taken->next;
    return taken;
}

PROCEDURE(box)
{
    node *held = take();
    if (!held)
        RETURNSIGNAL(SIGNAL_FAILURE, "out of memory")
    held->value = GETINT(ARG0);
    RETURNINT(held->value);
    held->next = spare;
    spare = held;
}

LOADFUNCS
ADDPROC(box, "free_list.box", "b", ".int", "value=.int");
ENDLOADFUNCS
