#ifndef LW_RUNTIME_NATIVE_CALL_H
#define LW_RUNTIME_NATIVE_CALL_H

#include "runtime/native/plan.h"

#include <rxpa/abi.h>

/* The procedure that suits the plan. It finds its binding in its call's entry. */
rxpa_libfunc lw_caller_for(const lw_plan *plan);

#endif
