/* A list of directories. Each that would be searched is absolute, is one of the list's items, and
 * leaves room for a file's name. */
#include "tests/fuzz/fuzz.h"

#include <limits.h>

static void check_place(void *list, const lw_provider_place *place)
{
    if (strcmp(place->origin, "given by the host") != 0)
        return;
    REQUIRE(*place->directory && !strpbrk(place->directory, ":;"));
    REQUIRE(strstr(list, place->directory));
    REQUIRE(place->problem ||
            (*place->directory == '/' && strlen(place->directory) + 1 + NAME_MAX < PATH_MAX));
}

void fuzz(lw_vm *vm, char *text, size_t length)
{
    (void)vm, (void)length;
    REQUIRE(lw_list_provider_places(&(lw_provider_options){.paths = text}, check_place, text) ==
            LW_OK);
}
