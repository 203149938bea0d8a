/* Signals: the errors that a procedure raises. The codes are RXPA's. */
#ifndef LANEWAY_SIGNALS_H
#define LANEWAY_SIGNALS_H

#include <laneway/api.h>
#include <rxpa/signals.h>

#define LW_SIGNALS(X) RXPA_SIGNALS(X)

#define LW_SIGNAL_CODE_(name, code) LW_SIGNAL_##name = (code),
enum { LW_SIGNALS(LW_SIGNAL_CODE_) };
#undef LW_SIGNAL_CODE_

LW_BEGIN_DECLS

/* The signal's name, such as "OUT_OF_RANGE"; "UNKNOWN" for a code that has none. [any thread] */
LW_API const char *lw_signal_name(int code);

LW_END_DECLS

#endif
