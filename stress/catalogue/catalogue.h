/* What plugins offer, learnt by loading them in the sandbox: none of their code runs here. */
#ifndef STRESS_CATALOGUE_CATALOGUE_H
#define STRESS_CATALOGUE_CATALOGUE_H

#include "stress/catalogue/relocations.h"
#include "stress/text/words.h"

#include <laneway/class.h>

#include <stdint.h>

typedef struct listed_proc {
    lw_proc_info info;
    uint64_t address;    /* of its code, as the file counts them; 0 if that is not known */
    lw_c_type *c_types;  /* what a C function's signature points to */
    size_t maker_rating; /* from rate_as_maker */
} listed_proc;

typedef struct listed_plugin {
    lw_plugin_info info;
    listed_proc *procs; /* info.proc_count of them, in the order of lw_plugin_proc */
    lw_class_info *classes;
    size_t class_count;
    relocations pointers; /* in its file, if addresses were wanted */
    problem *failure;     /* why it did not load; else NULL */
} listed_plugin;

/* A policy's target that names nothing. */
typedef struct stray_target {
    const char *name;
    bool from_environment;
} stray_target;

typedef struct catalogue {
    listed_plugin *plugins; /* one for each path */
    size_t count;
    stray_target *strays; /* if every plugin loaded */
    size_t stray_count;
    problem *aftermath; /* how destroying the VM ended the worker; else NULL */
    struct catalogue_store *store;
} catalogue;

typedef struct catalogue_plan {
    words paths;
    lw_load_options options;
    bool unconfined; /* as in sandbox_plan */
    bool audible;
    bool without_addresses; /* finding them runs each initialiser a second time */
    /* Unless NULL, waits until the descriptor can be read; or gives false, to abandon the listing.
     */
    bool (*await)(int descriptor);
} catalogue_plan;

/* Loads the files into one VM. If any does not load, or ends or hangs the worker, it gives false
 * with the first such failure, but lists the others. Whether or not it succeeds, catalogue_free
 * releases what it made. */
bool catalogue_read(catalogue *listed, const catalogue_plan *plan, problem *why);

void catalogue_free(catalogue *listed);

#endif
