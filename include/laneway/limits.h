/* Laneway's limits. Past one, the operation is refused with a status and changes nothing. */
#ifndef LANEWAY_LIMITS_H
#define LANEWAY_LIMITS_H

/* Calls and gates that one thread may be inside at once. */
#define LW_MAX_NESTING 1000

/* Lanes that have names, in a process, and characters in a name. */
#define LW_MAX_LANES 255
#define LW_MAX_LANE_NAME 64

/* Levels of children below a value. */
#define LW_MAX_VALUE_DEPTH 1000

/* Bytes in one string or one payload (1 GiB). */
#define LW_MAX_BYTES 1073741824

/* Children of one value. */
#define LW_MAX_CHILDREN 100000000

/* Parameters of a plain C function. */
#define LW_MAX_C_PARAMETERS 32

/* Bytes that a thread may keep for its next calls (128 MiB); see lw_trim. Nothing is refused. */
#define LW_MAX_RESERVE 134217728

/* Bytes that all threads together may keep so, beyond the first MiB of each (256 MiB). */
#define LW_MAX_ALL_RESERVES 268435456

#endif
