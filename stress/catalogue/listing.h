/* How a worker tells the catalogue what it has loaded. It writes records, each a tag and then
 * fields. A field is '+', its text and a NUL; or '-' and a NUL for none. */
#ifndef STRESS_CATALOGUE_LISTING_H
#define STRESS_CATALOGUE_LISTING_H

#include "stress/catalogue/catalogue.h"

typedef enum listing_tag {
    TAG_PLUGIN = 'P',   /* its procedures and classes, in the order of put_plugin */
    TAG_FAILURE = 'F',  /* in place of a plugin: kind, status, text */
    TAG_NO_ENTRY = 'N', /* to the sandbox, in place of everything: as a failure */
    TAG_STRAY = 'S',    /* name, whether it is from the environment */
    TAG_CLOSED = 'C',   /* the VM is destroyed */
    TAG_ADDRESS = 'A'   /* the plugin's index, the procedure's name, its address */
} listing_tag;

typedef struct listing_job {
    const catalogue_plan *plan;
    size_t first; /* of the paths */
    int descriptor;
    const char *preload; /* the runtime for write_listing_with_preload */
} listing_job;

enum { LISTER_PATHS = 4 }; /* where they start among the lister's arguments */

/* A sandbox's work, given a listing_job. The second has the lister do it. */
int write_listing(void *data);
int write_listing_with_preload(void *data);

#endif
