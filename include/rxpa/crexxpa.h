/* For writing a dynamic RXPA plugin, in C or C++:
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
 * PLUGIN_ID, unquoted, is the id in the manifest. The ABI fixes the names with underscores. */
#ifndef RXPA_CREXXPA_H
#define RXPA_CREXXPA_H

#include <laneway/signals.h>
#include <rxpa/abi.h>

#include <string.h>

// NOLINTBEGIN(bugprone-reserved-identifier)

#define RXPA_SIGNAL_(name, code) SIGNAL_##name = (code),
typedef enum rxsignal { LW_SIGNALS(RXPA_SIGNAL_) } rxsignal;
#undef RXPA_SIGNAL_

#ifndef PLUGIN_ID
#define PLUGIN_ID rxplugin
#endif

#define RXPA_QUOTE_(text) #text
#define RXPA_QUOTE(macro) RXPA_QUOTE_(macro)
#define RXPA_UNUSED __attribute__((unused))
#ifdef __cplusplus
#define RXPA_EXPORT extern "C" __attribute__((visibility("default")))
#else
#define RXPA_EXPORT __attribute__((visibility("default")))
#endif

/* Hosts read the table's age from this copy of it, so it must stay whole. */
__attribute__((used)) static rxpa_helpers _rxpa_initctx;

/* Registration */

#define LOADFUNCS                                                                                  \
    RXPA_EXPORT void _initfuncs(const rxpa_helpers *_helpers);                                     \
    RXPA_EXPORT void _initfuncs(const rxpa_helpers *_helpers)                                      \
    {                                                                                              \
        _rxpa_initctx = *_helpers;
#define ADDPROC(function, name, option, type, arguments)                                           \
    _rxpa_initctx.addfunc(function, name, option, type, arguments)
#define ENDLOADFUNCS }

/* Claims: at most one, at file scope, with no semicolon */

#define RXPA_MANIFEST_(version, ...)                                                               \
    RXPA_EXPORT const rxpa_plugin_manifest_v##version *_rxpa_query_v##version(void);               \
    RXPA_EXPORT const rxpa_plugin_manifest_v##version *_rxpa_query_v##version(void)                \
    {                                                                                              \
        static const rxpa_plugin_manifest_v##version manifest = {                                  \
            sizeof(rxpa_plugin_manifest_v##version), version, __VA_ARGS__};                        \
        return &manifest;                                                                          \
    }
#define RXPA_PLUGIN_PROCESS_REENTRANT                                                              \
    RXPA_MANIFEST_(1, RXPA_PLUGIN_CAP_PROCESS_REENTRANT, RXPA_QUOTE(PLUGIN_ID))
#define RXPA_PLUGIN_SESSION_WITH_HOST(create, destroy, enter, leave, query, create_with_host)      \
    RXPA_MANIFEST_(2, RXPA_QUOTE(PLUGIN_ID), query, create, destroy, enter, leave, create_with_host)
#define RXPA_PLUGIN_SESSION_AWARE(create, destroy, enter, leave, query)                            \
    RXPA_PLUGIN_SESSION_WITH_HOST(create, destroy, enter, leave, query, NULL)
#define RXPA_PLUGIN_PROCEDURE_CAPABILITIES(query)                                                  \
    RXPA_PLUGIN_SESSION_AWARE(NULL, NULL, NULL, NULL, query)

/* Procedures */

#define PROCEDURE(name)                                                                            \
    static void name(RXPA_UNUSED rxinteger _numargs, RXPA_UNUSED rxpa_attribute_value *_arg,       \
                     RXPA_UNUSED rxpa_attribute_value _return,                                     \
                     RXPA_UNUSED rxpa_attribute_value _signal)
#define NUM_ARGS _numargs
#define ARG(index) _arg[index]
#define ARG0 ARG(0)
#define ARG1 ARG(1)
#define ARG2 ARG(2)
#define ARG3 ARG(3)
#define ARG4 ARG(4)
#define ARG5 ARG(5)
#define ARG6 ARG(6)
#define ARG7 ARG(7)
#define ARG8 ARG(8)
#define ARG9 ARG(9)
#define RETURN _return
#define SIGNAL _signal

#define RETURNINT(number) SETINT(RETURN, number)
#define RETURNFLOAT(number) SETFLOAT(RETURN, number)
#define RETURNSTR(text) SETSTRING(RETURN, text)

/* These are blocks, so they work with or without a semicolon. */
#define RXPA_SET_SIGNAL_(code, detail) (SETINT(SIGNAL, code), SETSTRING(SIGNAL, detail))
#define RESETSIGNAL                                                                                \
    {                                                                                              \
        RXPA_SET_SIGNAL_(SIGNAL_NONE, "");                                                         \
    }
#define RETURNSIGNAL(code, detail)                                                                 \
    {                                                                                              \
        RXPA_SET_SIGNAL_(code, detail);                                                            \
        return;                                                                                    \
    }

/* Values */

#define GETINT _rxpa_initctx.getint
#define SETINT _rxpa_initctx.setint
#define GETFLOAT _rxpa_initctx.getfloat
#define SETFLOAT _rxpa_initctx.setfloat
#define GETSTRING _rxpa_initctx.getstring
#define SETSTRING _rxpa_initctx.setstring
#define GETNATIVEPAYLOAD _rxpa_initctx.getnativepayload
#define SETNATIVEPAYLOAD _rxpa_initctx.setnativepayload
#define GETNUMATTRS _rxpa_initctx.getnumattrs
#define SETNUMATTRS _rxpa_initctx.setnumattrs
#define GETATTR _rxpa_initctx.getattr
#define INSERTATTR _rxpa_initctx.insertattr
#define REMOVEATTR _rxpa_initctx.removeattr
#define SWAPATTRS _rxpa_initctx.swapattrs
#define ISINITIALIZED _rxpa_initctx.isinitialized

/* Callbacks: 0, or -1 with the signal filled in */

#define CALLMETHODX _rxpa_initctx.callmethod
#define CALLMETHOD(receiver, descriptor, argc, argv, result)                                       \
    CALLMETHODX(receiver, descriptor, argc, argv, result, SIGNAL)

// NOLINTEND(bugprone-reserved-identifier)

#endif
