/* The programs and plugins that come with the command. They have the same place relative to it in a
 * build tree and in an installation: see cmake/Layout.cmake. */
#ifndef STRESS_CATALOGUE_INSTALLED_H
#define STRESS_CATALOGUE_INSTALLED_H

#include <limits.h>

/* Stores the path of the one with that file name, and gives `path`. */
char *installed_file(const char *name, char path[static PATH_MAX]);

#endif
