/* Concurrency policies, and the lanes that legacy code runs on. */
#ifndef LANEWAY_POLICY_H
#define LANEWAY_POLICY_H

#include <laneway/status.h>

typedef enum lw_policy {
    LW_LEGACY,     /* on the process-wide recursive lane, one thread at a time */
    LW_REENTRANT,  /* called at once */
    LW_SESSION,    /* called at once, inside its VM's session */
    LW_NAMED_LANE, /* as LW_LEGACY, but on a lane that only those who name it share */
    LW_PRIVATE     /* called at once, in its VM's own copy of the plugin's code and statics */
} lw_policy;

/* What a plugin says of one of its procedures. */
typedef enum lw_declaration {
    LW_DECLARED_NONE,
    LW_DECLARED_MALFORMED,
    LW_DECLARED_REENTRANT,
    LW_DECLARED_SESSION
} lw_declaration;

typedef enum lw_lane_mode {
    LW_LANE_DIRECT, /* reserved for one thread, which enters it with plain stores */
    LW_LANE_LOCKED  /* threads take a lock to enter it, or wait for their turns */
} lw_lane_mode;

LW_BEGIN_DECLS

/* "legacy", "reentrant", "session", "lane" or "private". [any thread] */
LW_API const char *lw_policy_name(lw_policy policy);

/* "none", "malformed", "reentrant" or "session". [any thread] */
LW_API const char *lw_declaration_name(lw_declaration declaration);

/* The process-wide lane's mode at this instant. [any thread] */
LW_API lw_lane_mode lw_lane_current_mode(void);

/* The same for lane:`name`; LW_INVALID if no plugin or gate has been given it. [any thread] */
LW_API lw_status lw_named_lane_mode(const char *name, lw_lane_mode *mode);

LW_END_DECLS

#endif
