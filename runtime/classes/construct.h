/* Making objects. */
#ifndef LW_RUNTIME_CLASSES_CONSTRUCT_H
#define LW_RUNTIME_CLASSES_CONSTRUCT_H

#include "runtime/entry.h"

/* Has what the factory returns be of the factory's class, unless it says otherwise itself. A plugin
 * that has no session is never given the service that sets a class. */
void lw_entry_make_factory(lw_entry *entry);

#endif
