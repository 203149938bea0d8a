#ifndef TESTS_SDK_PLUGIN_SHARED_H
#define TESTS_SDK_PLUGIN_SHARED_H

#include "crexxpa.h"

/* Each form of the plugin has its own, even in one program. */
#define host RXPA_UNIQUE_(host_of_, PLUGIN_ID)
#define constructors RXPA_UNIQUE_(constructors_of_, PLUGIN_ID)
#define identify RXPA_UNIQUE_(identify_, PLUGIN_ID)

extern const rxpa_host_services_v1 *host;
extern int constructors;

RXPA_SHARED_PROCEDURE(identify);

#endif
