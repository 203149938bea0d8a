/* A mixed plugin: it makes its claim procedure by procedure. Those that use the process's random
 * numbers stay on the lane, and the arithmetic runs at once. */
#include <rxpa/crexxpa.h>

#include <stdlib.h>
#include <string.h>

enum { SIDES = 6, MOST_DICE = 20 };

/* Name what has been audited, so that a procedure added later starts with no claim. */
static uint32_t capabilities_of(const char *name)
{
    return strcmp(name, "dice.ways") == 0 ? RXPA_PROCEDURE_CAP_PROCESS_REENTRANT : 0;
}

RXPA_PLUGIN_PROCEDURE_CAPABILITIES(capabilities_of)

PROCEDURE(seed)
{
    srand((unsigned)GETINT(ARG0));
}

/* The total of that many dice. */
PROCEDURE(roll)
{
    rxinteger count = GETINT(ARG0);
    if (count < 1 || count > MOST_DICE)
        RETURNSIGNAL(SIGNAL_OUT_OF_RANGE, "there must be 1 to 20 dice")
    rxinteger total = 0;
    while (count-- > 0)
        total += 1 + rand() % SIDES;
    RETURNINT(total);
}

/* How many throws give the total: 2 dice make 7 in 6 ways. */
PROCEDURE(ways)
{
    rxinteger count = GETINT(ARG0);
    rxinteger total = GETINT(ARG1);
    if (count < 1 || count > MOST_DICE)
        RETURNSIGNAL(SIGNAL_OUT_OF_RANGE, "there must be 1 to 20 dice")
    rxinteger throws[MOST_DICE * SIDES + 1] = {1}; /* by total, for the dice so far */
    for (rxinteger die = 0; die < count; die++)
        for (int sum = MOST_DICE * SIDES; sum >= 0; sum--) {
            throws[sum] = 0;
            for (int face = 1; face <= SIDES && face <= sum; face++)
                throws[sum] += throws[sum - face];
        }
    RETURNINT(total >= 0 && total <= count * SIDES ? throws[total] : 0);
}

LOADFUNCS
ADDPROC(seed, "dice.seed", "b", ".void", "seed=.int");
ADDPROC(roll, "dice.roll", "b", ".int", "count=.int");
ADDPROC(ways, "dice.ways", "b", ".int", "count=.int,total=.int");
ENDLOADFUNCS
