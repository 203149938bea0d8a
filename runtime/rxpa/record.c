#include "runtime/rxpa/record.h"

#include <string.h>

bool lw_records_add(lw_records *records, const lw_record *record, void *(*allocate)(size_t size))
{
    enum { TEXTS = sizeof record->texts / sizeof *record->texts };
    size_t size = sizeof *record + TEXTS;
    for (size_t i = 0; i < TEXTS; i++)
        size += record->texts[i] ? strlen(record->texts[i]) : 0;
    lw_record *copy = allocate(size);
    if (!copy)
        return false;
    *copy =
        (lw_record){record->kind, .function = record->function, .initializer = record->initializer};
    char *room = (char *)(copy + 1);
    for (size_t i = 0; i < TEXTS; i++) {
        copy->texts[i] = room;
        room = stpcpy(room, record->texts[i] ? record->texts[i] : "") + 1;
    }
    atomic_store_explicit(records->last ? &records->last->next : &records->first, copy,
                          memory_order_release);
    records->last = copy;
    return true;
}
