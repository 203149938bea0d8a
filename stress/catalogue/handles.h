/* Guesses, from names and types, which procedures make the handles that another takes. */
#ifndef STRESS_CATALOGUE_HANDLES_H
#define STRESS_CATALOGUE_HANDLES_H

#include "stress/catalogue/catalogue.h"

enum { MOST_MAKERS = 3 };

typedef struct handle_guess {
    size_t position;            /* of the parameter */
    size_t makers[MOST_MAKERS]; /* procedures of the plugin, likeliest first */
    size_t count;               /* of those; 0 if no earlier result would fit */
    bool likely;                /* the procedure probably takes nothing else there */
    bool certain;               /* its name and a maker's both say so */
} handle_guess;

/* How likely the procedure is to make handles, whoever takes them. */
size_t rate_as_maker(const lw_proc_info *info);

handle_guess guess_handle(const listed_plugin *plugin, size_t index);

#endif
