/* The results that have names, in one VM. A name can be given again. */
#ifndef CLI_SHELL_RESULTS_H
#define CLI_SHELL_RESULTS_H

#include "stress/calls/call.h"

/* Starts as {0}. The values go with the VM. */
typedef struct results {
    call *calls; /* with only their results, for call_bind_sources */
    struct named **names;
    size_t count;
    size_t capacity;
    void *tree; /* of the names, for tsearch */
} results;

void results_free(results *kept);

/* For script_parse. */
result_names results_known(const results *kept);

/* Takes the result out of the call. */
void results_keep(results *kept, const char *name, call *made);

/* Writes the names, one to a line. */
void results_write_names(const results *kept, FILE *out);

/* Prints each name with its value. */
void results_print(const results *kept);

#endif
