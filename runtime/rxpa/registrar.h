/* Collects what a plugin registers, and makes an image's procedures and classes of it. */
#ifndef LW_RUNTIME_RXPA_REGISTRAR_H
#define LW_RUNTIME_RXPA_REGISTRAR_H

#include "runtime/loading/image.h"
#include "runtime/rxpa/linked.h"

lw_status lw_register_file(lw_image *image, void (*initializer)(const rxpa_helpers *helpers),
                           lw_failure *failure);
lw_status lw_register_linked(lw_image *image, const lw_linked *linked, lw_failure *failure);

/* The helper table's first slots. Outside an initialiser they do nothing. */
void lw_rxpa_add_procedure(rxpa_libfunc function, const char *name, const char *option,
                           const char *returns, const char *arguments);
void lw_rxpa_add_class(const char *name, const char *option, const char *type);
void lw_rxpa_add_interface(const char *name, const char *option, const char *type);
void lw_rxpa_add_implements(const char *name, const char *interface_name);
void lw_rxpa_add_member(const char *owner, const char *kind, const char *member,
                        const char *returns, const char *arguments);

#endif
