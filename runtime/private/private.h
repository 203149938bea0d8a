/* Private copies: a plugin's code and statics, mapped once more for one VM. */
#ifndef LW_RUNTIME_PRIVATE_H
#define LW_RUNTIME_PRIVATE_H

#include "runtime/object.h"

/* Judges from the file alone what a copy would be worth. Refuses one that could not be given back,
 * and sets `sharing` if the copies would share state all the same: words, for the caller to free.
 */
lw_status lw_private_survey(const lw_elf *file, const char *path, char **sharing,
                            lw_failure *failure);

/* lw_object_open for a fresh copy of a file that has passed the survey. It keeps no descriptor. */
lw_status lw_private_open(lw_object *object, const lw_elf *file, const char *path,
                          lw_failure *failure);

#endif
