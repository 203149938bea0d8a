/* What a value and its descendants hold, as far as a collector cares. */
#ifndef LWL_SURVEY_H
#define LWL_SURVEY_H

#include <laneway/value.h>

#include <stdbool.h>

typedef struct lwl_survey {
    size_t bytes;  /* roughly */
    bool may_wait; /* destroying it may need the lane */
} lwl_survey;

lwl_survey lwl_survey_of(lw_value *value);

#endif
