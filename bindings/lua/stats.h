/* The process's statistics. */
#ifndef LWL_STATS_H
#define LWL_STATS_H

#include <lauxlib.h>

/* Pushes laneway.stats. */
void lwl_push_stats(lua_State *L);

#endif
