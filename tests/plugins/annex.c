/* Adds to the static provider "shapes" as it is opened, as cRexx's header would. */
#include <rxpa/crexxpa.h>

PROCEDURE(sides)
{
    RETURNINT(4);
}

INITIALIZER(add_to_shapes)
rxpa_addfunc(sides, "shapes.sides", "b", ".int", "");
}
