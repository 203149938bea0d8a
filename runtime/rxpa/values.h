/* The helpers and host services that read and write Laneway's values. */
#ifndef LW_RUNTIME_RXPA_VALUES_H
#define LW_RUNTIME_RXPA_VALUES_H

#include <rxpa/abi.h>

rxinteger lw_rxpa_get_int(void *handle);
void lw_rxpa_set_int(void *value, rxinteger number);
double lw_rxpa_get_float(void *value);
void lw_rxpa_set_float(void *value, double number);
char *lw_rxpa_get_string(void *handle);
void lw_rxpa_set_string(void *handle, const char *text);
int lw_rxpa_set_payload(void *value, const void *bytes, size_t length,
                        const rxpa_native_payload_ops *ops, unsigned flags);
void *lw_rxpa_get_payload(void *value, size_t *length, const rxpa_native_payload_ops **ops,
                          unsigned *flags);
rxinteger lw_rxpa_get_count(void *value);
void lw_rxpa_set_count(void *value, rxinteger count);
void *lw_rxpa_get_child(void *handle, rxinteger index);
void *lw_rxpa_insert_child(void *value, rxinteger index);
void lw_rxpa_remove_child(void *value, rxinteger index);
void lw_rxpa_swap_children(void *value, rxinteger first, rxinteger second);
int lw_rxpa_view_string(void *value, const char **text, size_t *length);
int lw_rxpa_set_counted_string(void *value, const char *text, size_t length);

#endif
