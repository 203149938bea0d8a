/* Classes and interfaces, and calls back to an object's methods.
 *
 * An owner is written "namespace.class", and its type ".namespace..class". */
#ifndef RXPA_CLASSES_H
#define RXPA_CLASSES_H

#include "procedures.h"

/* Declarations, between LOADFUNCS and ENDLOADFUNCS. The default factory's name is "*". */
#define ADDCLASS(name) ADDCLASSX(name, "b", ".unknown")
#define ADDCLASSX(name, option, type) RXPA_HELPER_(addclass)(name, option, type)
#define ADDINTERFACE(name) ADDINTERFACEX(name, "b", ".unknown")
#define ADDINTERFACEX(name, option, type) RXPA_HELPER_(addinterface)(name, option, type)
#define ADDIMPLEMENTS(name, interface_name) RXPA_HELPER_(addimplements)(name, interface_name)
#define ADDMEMBER(owner, kind, member, type, arguments)                                            \
    RXPA_HELPER_(addmember)(owner, kind, member, type, arguments)
#define ADDFACTORY(owner, member, type, arguments)                                                 \
    ADDMEMBER(owner, "factory", member, type, arguments)
#define ADDMETHOD(owner, member, type, arguments)                                                  \
    ADDMEMBER(owner, "method", member, type, arguments)
#define ADDDEFAULTMETHOD(owner, member, type, arguments)                                           \
    ADDMEMBER(owner, "final method", member, type, arguments)

/* Each of these declares a member and gives it a body. Owners and members must be literals. */
#define RXPA_SECTION_SIGN_ "\302\247"
#define ADDFACTORYPROC(function, owner, type, arguments)                                           \
    (ADDFACTORY(owner, "*", type, arguments),                                                      \
     ADDPROC(function, owner "." RXPA_SECTION_SIGN_ "factory", "b", type, arguments))
#define ADDNAMEDFACTORYPROC(function, owner, member, type, arguments)                              \
    (ADDFACTORY(owner, member, type, arguments),                                                   \
     ADDPROC(function, owner "." RXPA_SECTION_SIGN_ "factory." member, "b", type, arguments))
#define ADDMETHODPROC(function, owner, member, type, arguments)                                    \
    (ADDMETHOD(owner, member, type, arguments),                                                    \
     ADDPROC(function, owner "." member, "b", type, arguments))
#define ADDDEFAULTMETHODPROC(function, owner, member, type, arguments)                             \
    (ADDDEFAULTMETHOD(owner, member, type, arguments),                                             \
     ADDPROC(function, owner "." member, "b", type, arguments))

/* A match scores how well its class suits the arguments of an interface's factory. */
#define ADDMATCHPROC(function, owner, arguments)                                                   \
    ADDPROC(function, owner "." RXPA_SECTION_SIGN_ "match", "b", ".int", arguments)
#define ADDNAMEDMATCHPROC(function, owner, member, arguments)                                      \
    ADDPROC(function, owner "." RXPA_SECTION_SIGN_ "match." member, "b", ".int", arguments)

/* 0 for NULL, and for a typed object that no factory has filled in. */
#define ISINITIALIZED(value) RXPA_HELPER_(isinitialized)(value)

/* A PROCEDURE that runs only if its receiver, ARG0, is initialised. */
#define METHODPROCEDURE(name)                                                                      \
    PROCEDURE(rxpa_method_##name);                                                                 \
    PROCEDURE(name)                                                                                \
    {                                                                                              \
        if (NUM_ARGS < 1 || !ISINITIALIZED(ARG0))                                                  \
            RETURNSIGNAL(SIGNAL_OBJECT_NOT_INITIALIZED, "the object is not initialised")           \
        rxpa_method_##name(NUM_ARGS, &ARG0, RETURN, SIGNAL);                                       \
    }                                                                                              \
    PROCEDURE(rxpa_method_##name)

/* Calls the method that "rxsig1|name|return type|arguments" describes. Gives 0, or -1 with the
 * signal raised: the procedure's own, or with CALLMETHODX the one given. */
#define CALLMETHOD(receiver, descriptor, argc, argv, result)                                       \
    CALLMETHODX(receiver, descriptor, argc, argv, result, SIGNAL)
#define CALLMETHODX(receiver, descriptor, argc, argv, result, signal)                              \
    RXPA_HELPER_(callmethod)(receiver, descriptor, argc, argv, result, signal)

#endif
