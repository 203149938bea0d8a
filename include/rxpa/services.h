/* Using the services that RXPA_PLUGIN_SESSION_WITH_HOST's factory gets. `host` may be NULL. */
#ifndef RXPA_SERVICES_H
#define RXPA_SERVICES_H

#include "forms.h"

#define RXPA_HOST_SERVICES_ABI_V1 1U
typedef int (*rxpa_string_view_v1)(void *value, const char **text, size_t *length);

/* rxpa_host_has_string_view(host), and so on. */
#define RXPA_HOST_HAS_(service)                                                                    \
    RXPA_UNUSED static __inline__ int rxpa_host_has_##service(const rxpa_host_services_v1 *host)   \
    {                                                                                              \
        return host &&                                                                             \
               host->struct_size >=                                                                \
                   offsetof(rxpa_host_services_v1, service) + sizeof host->service &&              \
               host->abi_version == RXPA_HOST_SERVICES_ABI_V1 && host->service;                    \
    }
RXPA_HOST_HAS_(string_view)
RXPA_HOST_HAS_(object_set_type)
RXPA_HOST_HAS_(string_set)
#undef RXPA_HOST_HAS_

/* Makes the value an object of the class. Gives 0, or -1 if the host lacks the service or the
 * class. */
#define SETOBJECTTYPE(host, value, class_name) rxpa_set_object_type_(host, value, class_name)
RXPA_UNUSED static __inline__ int rxpa_set_object_type_(const rxpa_host_services_v1 *host,
                                                        void *value, const char *class_name)
{
    return rxpa_host_has_object_set_type(host) ? host->object_set_type(value, class_name) : -1;
}

/* Sets a string that may hold NULs. Gives 0, or -1 if the host lacks the service or the text is not
 * UTF-8. */
#define SETSTRINGLENGTH(host, value, text, length) rxpa_set_counted_(host, value, text, length)
RXPA_UNUSED static __inline__ int rxpa_set_counted_(const rxpa_host_services_v1 *host, void *value,
                                                    const char *text, size_t length)
{
    return rxpa_host_has_string_set(host) ? host->string_set(value, text, length) : -1;
}

#endif
