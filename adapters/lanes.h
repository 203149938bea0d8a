/* All the lanes: a list that starts at the process-wide one and only grows, at its end. */
#ifndef LW_ADAPTERS_LANES_H
#define LW_ADAPTERS_LANES_H

#include "adapters/lane.h"

/* What an override, and a lane's account, put before its name. */
#define LW_LANE_PREFIX "lane:"

extern LW_HIDDEN lw_lane lw_process_lane;

/* Finds or makes the lane of that name, whatever its letter case. */
lw_status lw_lane_named(const char *name, lw_lane **lane);

#endif
