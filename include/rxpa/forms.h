/* The forms of a plugin, which differ only in how it and its host find each other. Everything that
 * depends on the form is here.
 *
 *   BUILD_DLL   A .rxplugin file. The host calls its exports, and gives it a table of helpers.
 *   (neither)   Static. Constructors register it, and the helpers are link-time symbols.
 *   DECL_ONLY   Names and signatures only, with no bodies and no claim.
 *
 * PLUGIN_ID, unquoted, is the plugin's id. Names that end in an underscore are for these headers;
 * those that start with one are fixed by the ABI, or by plugins that use them. */
#ifndef RXPA_FORMS_H
#define RXPA_FORMS_H

#include "abi.h"

/* NOLINTBEGIN(bugprone-reserved-identifier,misc-definitions-in-headers) */

#ifndef PLUGIN_ID
#define PLUGIN_ID rxplugin
#endif

#define RXPA_QUOTE_(text) #text
#define RXPA_STRINGIFY(macro) RXPA_QUOTE_(macro)
#define RXPA_PASTE_(left, right) left##right
#define RXPA_UNIQUE_(name, line) RXPA_PASTE_(name, line)

#define rxpa_version "laneway-" LW_VERSION

#define RXPA_UNUSED __attribute__((unused))
#ifdef __cplusplus
#define RXPA_EXTERN_C extern "C"
#else
#define RXPA_EXTERN_C
#endif
#define RXPA_EXPORT RXPA_EXTERN_C __attribute__((visibility("default")))

/* Opens a function that runs at exit, or when the plugin is unmapped. Close it with a brace. */
#define FINALIZER(name)                                                                            \
    __attribute__((destructor)) static void name(void)                                             \
    {

#ifdef BUILD_DLL

#include <string.h>

#ifndef EXPORT
#define EXPORT __attribute__((visibility("default")))
#endif

typedef rxpa_helpers rxpa_initctx;
typedef const rxpa_helpers *rxpa_initctxptr;

/* Weak and hidden, so that a plugin's files share one table and no two plugins do. Hosts read the
 * table's age from this copy, so the optimiser must leave it whole. */
extern rxpa_helpers _rxpa_initctx __attribute__((visibility("hidden")));
__attribute__((weak, used)) rxpa_helpers _rxpa_initctx;
#define _rxpa_context (&_rxpa_initctx)

#define RXPA_HELPER_(name) _rxpa_initctx.name
#define RXPA_ADD_(function, name, option, type, arguments)                                         \
    _rxpa_initctx.addfunc(function, name, option, type, arguments)

#define INITIALIZER(name)                                                                          \
    void name(rxpa_initctxptr rxpa_table_);                                                        \
    void name(rxpa_initctxptr rxpa_table_)                                                         \
    {                                                                                              \
        _rxpa_initctx = *rxpa_table_;
#define LOADFUNCS RXPA_EXPORT INITIALIZER(_initfuncs)

#define RXPA_PUBLISH_(version, manifest)                                                           \
    RXPA_EXPORT const rxpa_plugin_manifest_v##version *_rxpa_query_v##version(void);               \
    const rxpa_plugin_manifest_v##version *_rxpa_query_v##version(void)                            \
    {                                                                                              \
        return &(manifest);                                                                        \
    }

#else

#define RXPA_HELPER_(name) rxpa_##name
#define RXPA_ADD_(function, name, option, type, arguments)                                         \
    rxpa_addfunc_for_plugin(RXPA_STRINGIFY(PLUGIN_ID), function, name, option, type, arguments)

#ifdef __cplusplus
/* A constructor function would run before the objects that are defined above it. */
#define INITIALIZER(name)                                                                          \
    static void name();                                                                            \
    RXPA_UNUSED static const bool RXPA_PASTE_(name, has_run) = (name(), true);                     \
    static void name()                                                                             \
    {
#else
#define INITIALIZER(name)                                                                          \
    __attribute__((constructor)) static void name(void)                                            \
    {
#endif

/* Laneway runs the registrations when the provider is first loaded, as it does a file's. In a host
 * that cannot, they run before main. */
RXPA_UNUSED static void rxpa_defer_(const char *id, void (*initializer)(void))
    __attribute__((weakref("rxpa_register_static_plugin_initializer")));
#define LOADFUNCS RXPA_LOAD_(RXPA_UNIQUE_(rxpa_load_, __LINE__))
#define RXPA_LOAD_(name)                                                                           \
    static void name(void);                                                                        \
    INITIALIZER(RXPA_PASTE_(name, _early))                                                         \
    if (rxpa_defer_)                                                                               \
        rxpa_defer_(RXPA_STRINGIFY(PLUGIN_ID), name);                                              \
    else                                                                                           \
        name();                                                                                    \
    }                                                                                              \
    static void name(void)                                                                         \
    {

#define RXPA_REGISTER_V1_(manifest)                                                                \
    rxpa_register_static_plugin_capability((manifest).plugin_id, (manifest).capabilities)
#define RXPA_REGISTER_V2_(manifest) rxpa_register_static_plugin_manifest_v2(&(manifest))
#define RXPA_PUBLISH_(version, manifest)                                                           \
    INITIALIZER(RXPA_UNIQUE_(rxpa_claim_, __LINE__))                                               \
    RXPA_REGISTER_V##version##_(manifest);                                                         \
    }

#endif

#define ENDLOADFUNCS }

/* Bodies and hooks may be compiled out with #ifndef DECL_ONLY, or left in. */
#ifdef DECL_ONLY
#define RXPA_BODY_ RXPA_UNUSED static void
#define ADDPROC(function, name, option, type, arguments)                                           \
    RXPA_ADD_(NULL, name, option, type, arguments)
#define RXPA_MANIFEST_(version, ...)
#else
#define RXPA_BODY_ static void
#define ADDPROC(function, name, option, type, arguments)                                           \
    RXPA_ADD_(function, name, option, type, arguments)
#define RXPA_MANIFEST_(version, ...)                                                               \
    static const rxpa_plugin_manifest_v##version rxpa_manifest_v##version##_ = {                   \
        sizeof(rxpa_plugin_manifest_v##version), version, __VA_ARGS__};                            \
    RXPA_PUBLISH_(version, rxpa_manifest_v##version##_)
#endif

/* NOLINTEND(bugprone-reserved-identifier,misc-definitions-in-headers) */

#endif
