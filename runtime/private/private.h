/* Private copies: a plugin's code and statics, mapped once more for one VM. */
#ifndef LW_RUNTIME_PRIVATE_H
#define LW_RUNTIME_PRIVATE_H

#include "runtime/loading/object.h"

/* Judges from the file alone what a copy would be worth. Refuses one that could not be given back,
 * and sets `sharing` if the copies would share state all the same: words, for the caller to free.
 */
lw_status lw_private_survey(const lw_elf *file, const char *path, char **sharing,
                            lw_failure *failure);

/* lw_object_open for a fresh copy of a file that has passed the survey. It keeps no descriptor. */
lw_status lw_private_open(lw_object *object, const lw_elf *file, const char *path,
                          lw_failure *failure);

/* Its first step: makes sure that the process has the libraries that the file needs, for good. */
lw_status lw_private_load_libraries(const lw_elf *file, const char *path, lw_failure *failure);

/* Whether its run path starts from its own folder. */
bool lw_private_needs_origin(const lw_elf *file);

/* For a copy that is about to go. A libstdc++ that is linked into it has allocated some 70 kB for
 * exceptions, and frees that only when it is asked. */
void lw_private_free_runtime(const lw_object *object);

#endif
