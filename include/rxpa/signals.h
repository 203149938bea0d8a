/* The errors that a procedure can raise, as X(NAME, code). */
#ifndef RXPA_SIGNALS_H
#define RXPA_SIGNALS_H

#define RXPA_SIGNALS(X)                                                                            \
    X(NONE, 0)                                                                                     \
    X(FAILURE, 2)                                                                                  \
    X(ERROR, 3)                                                                                    \
    X(OVERFLOW_UNDERFLOW, 4)                                                                       \
    X(DIVISION_BY_ZERO, 5)                                                                         \
    X(CONVERSION_ERROR, 6)                                                                         \
    X(INVALID_ARGUMENTS, 7)                                                                        \
    X(OUT_OF_RANGE, 8)                                                                             \
    X(UNICODE_ERROR, 9)                                                                            \
    X(UNKNOWN_INSTRUCTION, 10)                                                                     \
    X(FUNCTION_NOT_FOUND, 11)                                                                      \
    X(REFERENCE_INVALID, 14)                                                                       \
    X(NOTREADY, 15)                                                                                \
    X(OBJECT_NOT_INITIALIZED, 16)                                                                  \
    X(RXBIN_CORRUPTION, 17)                                                                        \
    X(HALT, 20)                                                                                    \
    X(CLASSIC_SYNTAX, 28)                                                                          \
    X(CLASSIC_CONDITION, 29)                                                                       \
    X(OTHER, 30)

#endif
