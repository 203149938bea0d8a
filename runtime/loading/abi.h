/* What is to be loaded, and the plugin ABI that says what procedures it has. */
#ifndef LW_RUNTIME_LOADING_ABI_H
#define LW_RUNTIME_LOADING_ABI_H

#include "runtime/loading/elf.h"

struct lw_image;

typedef struct lw_source {
    const char *path;         /* of the file; for a plugin that is linked in, its id */
    const char *declarations; /* of a plain C library; else NULL */
    const void *linked;       /* the record of a plugin that is part of the program; else NULL */
    bool needs_manifest;      /* a file that has none is refused before any of it runs */

    /* May refuse the image, which is open, before a session is made for it. May be NULL. */
    lw_status (*judge)(const struct lw_image *image, const void *data, lw_failure *failure);
    const void *judge_data;
} lw_source;

/* For a plugin that is linked in, the file and the image's object are zero. */
typedef struct lw_abi {
    /* Refuses what can be seen to be unusable without running any of it. */
    lw_status (*vet)(const lw_source *source, const lw_elf *file, lw_failure *failure);

    /* Whether its constructors, initialiser and destructors must run on its lane. */
    bool (*opens_on_lane)(const lw_source *source, const lw_elf *file);

    /* Gives an image whose object has been mapped its entries, their claims, its id and its session
     * hooks. On failure the caller empties it. */
    lw_status (*read)(struct lw_image *image, const lw_source *source, const lw_elf *file,
                      lw_failure *failure);
} lw_abi;

const lw_abi *lw_abi_of(const lw_source *source, const lw_elf *file);

/* If the source names its file by soname, points it at that file's path, which is put in `room`. */
lw_status lw_source_locate(lw_source *source, char room[static PATH_MAX], lw_failure *failure);

#endif
