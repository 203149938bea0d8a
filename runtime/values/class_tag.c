/* The class that a value is an object of. */
#include "runtime/values/children.h"

#include "sessions/reserve.h"

#include <string.h>

typedef struct lw_class_tag {
    size_t size;
    bool is_initialized;
    char name[];
} lw_class_tag;

static const lw_class_tag *tag_of(const lw_value *value)
{
    return value && value->members ? value->members->class_tag : NULL;
}

void lw_class_tag_free(lw_class_tag *tag)
{
    if (tag)
        lw_reserve_give(tag, tag->size);
}

static lw_status set_tag(lw_value *value, const char *name, bool is_initialized)
{
    if (!value)
        return LW_INVALID;
    if (!name && !value->members)
        return LW_OK;
    lw_class_tag *tag = NULL;
    if (name) {
        size_t name_size = strlen(name) + 1;
        tag = lw_reserve_take(sizeof *tag + name_size);
        if (!tag)
            return LW_NO_MEMORY;
        *tag = (lw_class_tag){sizeof *tag + name_size, is_initialized};
        memcpy(tag->name, name, name_size);
    }
    lw_status status = lw_members_make(value);
    lw_class_tag_free(status == LW_OK ? value->members->class_tag : tag);
    if (status == LW_OK)
        value->members->class_tag = tag;
    return status;
}

lw_status lw_class_tag_copy(lw_value *blank, const lw_value *source)
{
    const lw_class_tag *tag = tag_of(source);
    return tag ? set_tag(blank, tag->name, tag->is_initialized) : LW_OK;
}

lw_status lw_set_class(lw_value *value, const char *name)
{
    return lw_value_report(value, set_tag(value, name, true));
}

lw_status lw_set_class_uninitialized(lw_value *value, const char *name)
{
    return lw_value_report(value, name ? set_tag(value, name, false) : LW_INVALID);
}

const char *lw_get_class(const lw_value *value)
{
    return tag_of(value) ? tag_of(value)->name : "";
}

bool lw_is_initialized(const lw_value *value)
{
    return value && (!tag_of(value) || tag_of(value)->is_initialized);
}
