#include "bindings/lua/survey.h"

enum { BYTES_OF_A_BLANK_VALUE = 128 };

static void add(lwl_survey *survey, lw_value *value, unsigned depth)
{
    size_t length = 0;
    const lw_payload_hooks *hooks = NULL;
    lw_get_payload(value, &length, &hooks);
    survey->bytes += BYTES_OF_A_BLANK_VALUE + length + lw_get_string_length(value);
    bool is_too_deep = depth > LW_MAX_VALUE_DEPTH;
    if (hooks || is_too_deep)
        survey->may_wait = true;
    size_t count = is_too_deep ? 0 : lw_child_count(value);
    for (size_t i = 0; i < count; i++)
        add(survey, lw_child(value, i), depth + 1);
}

lwl_survey lwl_survey_of(lw_value *value)
{
    lwl_survey survey = {0};
    add(&survey, value, 0);
    return survey;
}
