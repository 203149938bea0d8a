/* The binary interface between an RXPA plugin and its host. Plugins include <rxpa/crexxpa.h>. */
#ifndef RXPA_ABI_H
#define RXPA_ABI_H

#include "../laneway/api.h" /* so that -I may name this folder alone */

#include <stddef.h>
#include <stdint.h>

typedef int64_t rxinteger;

/* A handle to one of the host's values, borrowed until the procedure returns. */
typedef void *rxpa_attribute_value;

typedef void (*rxpa_libfunc)(rxinteger argc, rxpa_attribute_value *argv,
                             rxpa_attribute_value result, rxpa_attribute_value signal);

typedef struct rxvm_native_payload_ops {
    const char *type_name;
    void (*copy)(void *destination, void *source);
    void (*finalize)(void *value);
} rxvm_native_payload_ops, rxpa_native_payload_ops;

#define RXVM_NATIVE_PAYLOAD_FLAG_BITCOPY_SAFE 1U

/* The host's helpers, as `_initfuncs` gets them. The table has no size or version. */
typedef struct rxpa_helpers {
    void (*addfunc)(rxpa_libfunc function, const char *name, const char *option, const char *type,
                    const char *arguments);
    void (*addclass)(const char *name, const char *option, const char *type);
    void (*addinterface)(const char *name, const char *option, const char *type);
    void (*addimplements)(const char *name, const char *interface_name);
    void (*addmember)(const char *owner, const char *kind, const char *member, const char *type,
                      const char *arguments);
    char *(*getstring)(void *value);
    void (*setstring)(void *value, const char *text);
    void (*setint)(void *value, rxinteger number);
    rxinteger (*getint)(void *value);
    void (*setfloat)(void *value, double number);
    double (*getfloat)(void *value);
    int (*setnativepayload)(void *value, const void *bytes, size_t length,
                            const rxpa_native_payload_ops *ops, unsigned flags);
    void *(*getnativepayload)(void *value, size_t *length, const rxpa_native_payload_ops **ops,
                              unsigned *flags);
    rxinteger (*getnumattrs)(void *value);
    void (*setnumattrs)(void *value, rxinteger count);
    void *(*getattr)(void *value, rxinteger index);
    void *(*insertattr)(void *value, rxinteger index);
    void (*removeattr)(void *value, rxinteger index);
    void (*swapattrs)(void *value, rxinteger first, rxinteger second);
    void (*setsayexit)(void (*say)(const char *text, size_t length));
    void (*resetsayexit)(void);
    int (*isinitialized)(void *value);
    int (*callmethod)(void *receiver, const char *descriptor, rxinteger argc, void **argv,
                      void *result, void *signal);
} rxpa_helpers;

/* What a session factory may ask of the host. A pointer exists only if `struct_size` covers it, and
 * may then still be NULL. */
typedef struct rxpa_host_services_v1 {
    size_t struct_size;
    uint32_t abi_version;
    int (*string_view)(void *value, const char **text, size_t *length);
    int (*object_set_type)(void *value, const char *class_name);
    int (*string_set)(void *value, const char *text, size_t length);
    /* These two are particular to cRexx, and Laneway leaves them NULL. */
    void (*native_declaration)(void);
    void (*resource_view)(void);
} rxpa_host_services_v1;

#define RXPA_PLUGIN_CAP_PROCESS_REENTRANT 1U

/* From `_rxpa_query_v1`: one claim for the whole plugin. */
typedef struct rxpa_plugin_manifest_v1 {
    size_t struct_size;
    uint32_t abi_version;
    uint32_t capabilities;
    const char *plugin_id;
} rxpa_plugin_manifest_v1;

#define RXPA_PROCEDURE_CAP_PROCESS_REENTRANT 1U
#define RXPA_PROCEDURE_CAP_SESSION_AFFINE 2U

/* From `_rxpa_query_v2`: a claim for each procedure, and either no session hooks or all four. The
 * last field exists only if `struct_size` covers it. */
typedef struct rxpa_plugin_manifest_v2 {
    size_t struct_size;
    uint32_t abi_version;
    const char *plugin_id;
    uint32_t (*procedure_capabilities)(const char *name);
    void *(*session_create)(void);
    void (*session_destroy)(void *session);
    int (*session_enter)(void *session, uint32_t capabilities, void **previous);
    void (*session_leave)(void *previous);
    void *(*session_create_with_host)(const rxpa_host_services_v1 *host);
} rxpa_plugin_manifest_v2;

/* The rest is for plugins that are linked into the program. The host exports it. */

LW_BEGIN_DECLS

/* Registration, from constructors, in any order and on any thread. Everything is copied, and the
 * code that registers stays mapped. A NULL function only declares its procedure. */
LW_API void rxpa_addfunc_for_plugin(const char *id, rxpa_libfunc function, const char *name,
                                    const char *option, const char *type, const char *arguments);
LW_API void rxpa_register_static_plugin_capability(const char *id, uint32_t capabilities);
LW_API void rxpa_register_static_plugin_manifest_v2(const rxpa_plugin_manifest_v2 *manifest);

/* Has `initializer` run as a file's `_initfuncs` is: when the provider is first loaded, and on the
 * lane unless it has a manifest. Only Laneway has this. */
LW_API void rxpa_register_static_plugin_initializer(const char *id, void (*initializer)(void));

/* In such an initialiser these register for its provider. Elsewhere, the namespace of the first
 * argument that is a name stands for the id. */
LW_API void rxpa_addfunc(rxpa_libfunc function, const char *name, const char *option,
                         const char *type, const char *arguments);
LW_API void rxpa_addclass(const char *name, const char *option, const char *type);
LW_API void rxpa_addinterface(const char *name, const char *option, const char *type);
LW_API void rxpa_addimplements(const char *name, const char *interface_name);
LW_API void rxpa_addmember(const char *owner, const char *kind, const char *member,
                           const char *type, const char *arguments);

/* The other slots of rxpa_helpers, by name. */
LW_API char *rxpa_getstring(void *value);
LW_API void rxpa_setstring(void *value, const char *text);
LW_API void rxpa_setint(void *value, rxinteger number);
LW_API rxinteger rxpa_getint(void *value);
LW_API void rxpa_setfloat(void *value, double number);
LW_API double rxpa_getfloat(void *value);
LW_API int rxpa_setnativepayload(void *value, const void *bytes, size_t length,
                                 const rxpa_native_payload_ops *ops, unsigned flags);
LW_API void *rxpa_getnativepayload(void *value, size_t *length, const rxpa_native_payload_ops **ops,
                                   unsigned *flags);
LW_API rxinteger rxpa_getnumattrs(void *value);
LW_API void rxpa_setnumattrs(void *value, rxinteger count);
LW_API void *rxpa_getattr(void *value, rxinteger index);
LW_API void *rxpa_insertattr(void *value, rxinteger index);
LW_API void rxpa_removeattr(void *value, rxinteger index);
LW_API void rxpa_swapattrs(void *value, rxinteger first, rxinteger second);
LW_API void rxpa_setsayexit(void (*say)(const char *text, size_t length));
LW_API void rxpa_resetsayexit(void);
LW_API int rxpa_isinitialized(void *value);
LW_API int rxpa_callmethod(void *receiver, const char *descriptor, rxinteger argc, void **argv,
                           void *result, void *signal);

LW_END_DECLS

#endif
