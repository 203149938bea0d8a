/* lister DESCRIPTOR FIRST OPTIONS PLUGIN...
 *
 * The catalogue's worker as a program, for plugins whose sanitizer must be there from the start. */
#include "stress/calls/handover.h"
#include "stress/catalogue/listing.h"

#include <stdlib.h>

int main(int argc, char **argv)
{
    if (argc < LISTER_PATHS)
        return EXIT_FAILURE;
    catalogue_plan plan = {.paths = {argv + LISTER_PATHS, (size_t)(argc - LISTER_PATHS)}};
    if (!handover_take((int)strtol(argv[3], NULL, 10), &plan.options))
        return EXIT_FAILURE;
    listing_job job = {&plan, strtoul(argv[2], NULL, 10), (int)strtol(argv[1], NULL, 10), NULL};
    _Exit(write_listing(&job));
}
