/* For writing an RXPA plugin, in C or C++:
 *
 *     #include <rxpa/crexxpa.h>
 *
 *     RXPA_PLUGIN_PROCESS_REENTRANT
 *
 *     PROCEDURE(add) { RETURNINT(GETINT(ARG0) + GETINT(ARG1)); }
 *
 *     LOADFUNCS
 *     ADDPROC(add, "sums.add", "b", ".int", "a=.int,b=.int");
 *     ENDLOADFUNCS
 *
 * Compile with -DBUILD_DLL for a .rxplugin file, and without it for a plugin that is linked into
 * its host. A .rxplugin needs no library. */
#ifndef RXPA_CREXXPA_H
#define RXPA_CREXXPA_H

#include "claims.h"
#include "classes.h"
#include "forms.h"
#include "procedures.h"
#include "registers.h"
#include "services.h"

#endif
