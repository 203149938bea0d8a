/* A shared object that is written in memory, for the loader alone. */
#ifndef LW_RUNTIME_MEMORY_FILE_H
#define LW_RUNTIME_MEMORY_FILE_H

#include "runtime/loading/object.h"

typedef struct lw_memory_file {
    const char *path; /* of the plugin that it is for */
    int descriptor;
    int error; /* the first, which lw_memory_file_load reports */
} lw_memory_file;

lw_memory_file lw_memory_file_create(const char *path);
void lw_memory_file_put(lw_memory_file *file, size_t offset, const void *bytes, size_t size);

/* Opens it as an object with the segments of `layout`, and closes the descriptor. */
lw_status lw_memory_file_load(lw_memory_file *file, lw_object *object, const lw_elf *layout,
                              lw_failure *failure);

#endif
