/* Nothing refers to this file, so a plain archive would lose it. */
#include "shared.h"

__attribute__((constructor)) static void count(void)
{
    constructors++;
}
