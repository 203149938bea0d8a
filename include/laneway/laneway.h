/* Laneway runs native plugin procedures under the concurrency policy that each needs.
 * <laneway/api.h> explains the tags in the functions' comments. */
#ifndef LANEWAY_LANEWAY_H
#define LANEWAY_LANEWAY_H

#include <laneway/allocator.h>
#include <laneway/api.h>
#include <laneway/class.h>
#include <laneway/fibre.h>
#include <laneway/foreign.h>
#include <laneway/gate.h>
#include <laneway/host.h>
#include <laneway/later.h>
#include <laneway/limits.h>
#include <laneway/native.h>
#include <laneway/plugin.h>
#include <laneway/policy.h>
#include <laneway/proc.h>
#include <laneway/provider.h>
#include <laneway/say.h>
#include <laneway/signals.h>
#include <laneway/stats.h>
#include <laneway/status.h>
#include <laneway/unwind.h>
#include <laneway/value.h>
#include <laneway/vm.h>
#include <laneway/waiting.h>

#endif
