/* Writing a procedure: its arguments, its result and its signal. */
#ifndef RXPA_PROCEDURES_H
#define RXPA_PROCEDURES_H

#include "registers.h"
#include "signals.h"

/* NOLINTBEGIN(bugprone-reserved-identifier) */

#define RXPA_SIGNAL_(name, code) SIGNAL_##name = (code),
typedef enum rxsignal { RXPA_SIGNALS(RXPA_SIGNAL_) } rxsignal;
#undef RXPA_SIGNAL_

#define RXPA_PARAMETERS_                                                                           \
    RXPA_UNUSED rxinteger _numargs, RXPA_UNUSED rxpa_attribute_value *_arg,                        \
        RXPA_UNUSED rxpa_attribute_value _return, RXPA_UNUSED rxpa_attribute_value _signal

#define PROCEDURE(name) RXPA_BODY_ name(RXPA_PARAMETERS_)

/* The same with external linkage, to declare and define one that another file registers. */
#define RXPA_SHARED_PROCEDURE(name)                                                                \
    RXPA_EXTERN_C __attribute__((visibility("hidden"))) void name(RXPA_PARAMETERS_)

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

/* These set the result, and go on. */
#define RETURNINT(number) SETINT(RETURN, number)
#define RETURNFLOAT(number) SETFLOAT(RETURN, number)
#define RETURNSTR(text) SETSTRING(RETURN, text)

#define RXPA_SET_SIGNAL_(code, detail) (SETINT(SIGNAL, code), SETSTRING(SIGNAL, detail))
#define RESETSIGNAL                                                                                \
    {                                                                                              \
        RXPA_SET_SIGNAL_(SIGNAL_NONE, "");                                                         \
    }

/* Raises the signal, and returns. */
#define RETURNSIGNAL(code, detail)                                                                 \
    {                                                                                              \
        RXPA_SET_SIGNAL_(code, detail);                                                            \
        return;                                                                                    \
    }

/* Where PROCRETURN goes: it resets the signal, and whatever follows it still runs. */
#define ENDPROC                                                                                    \
    {                                                                                              \
    back2caller:                                                                                   \
        RXPA_UNUSED;                                                                               \
        RESETSIGNAL                                                                                \
    }
#define PROCRETURN                                                                                 \
    {                                                                                              \
        goto back2caller;                                                                          \
    }
#define RETURNINTX(number)                                                                         \
    {                                                                                              \
        RETURNINT(number);                                                                         \
        PROCRETURN                                                                                 \
    }
#define RETURNFLOATX(number)                                                                       \
    {                                                                                              \
        RETURNFLOAT(number);                                                                       \
        PROCRETURN                                                                                 \
    }
#define RETURNSTRX(text)                                                                           \
    {                                                                                              \
        RETURNSTR(text);                                                                           \
        PROCRETURN                                                                                 \
    }

/* Diverts what the VM says to `void say(const char *text, size_t length)`, or to a say_exit_func.
 * Older hosts pass no length. The first cast tells the compiler that the second is meant. */
typedef void (*say_exit_func)(char *text);
#define SET_SAY_EXIT(say)                                                                          \
    RXPA_HELPER_(setsayexit)((void (*)(const char *, size_t))(void (*)(void))(say))
#define RESET_SAY_EXIT() RXPA_HELPER_(resetsayexit)()

/* NOLINTEND(bugprone-reserved-identifier) */

#endif
