/* The ABIs of libraries that were not written as plugins. */
#ifndef LW_RUNTIME_NATIVE_OPEN_H
#define LW_RUNTIME_NATIVE_OPEN_H

#include "runtime/loading/abi.h"

/* Any C library, with the procedures that its source declares. */
extern LW_HIDDEN const lw_abi lw_declared_abi;

/* HashLink's natives, which declare themselves. */
extern LW_HIDDEN const lw_abi lw_hashlink_abi;

bool lw_has_hashlink_natives(const lw_elf *file);

/* Nothing says that their constructors are safe, so each is true. */
bool lw_native_opens_on_lane(const lw_source *source, const lw_elf *file);

/* Finds the file that the dynamic loader would give for the soname, without loading it. */
lw_status lw_soname_locate(const char *soname, char path[static PATH_MAX], lw_failure *failure);

#endif
