#include "cli/shell/results.h"

#include "cli/memory.h"
#include "cli/print/output.h"
#include "cli/reports/outcome.h"
#include "stress/calls/notation.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

typedef struct named {
    char *name;
    size_t index;
    lw_type type; /* these two lack their texts, which go with the plugin */
    lw_c_type c_type;
} named;

static int by_name(const void *one, const void *other)
{
    return strcasecmp(((const named *)one)->name, ((const named *)other)->name);
}

static void free_named(void *entry)
{
    free(((named *)entry)->name);
    free(entry);
}

void results_free(results *kept)
{
    tdestroy(kept->tree, free_named);
    free(kept->calls);
    free(kept->names);
    *kept = (results){0};
}

static size_t find(const void *data, const char *name)
{
    const results *kept = data;
    named **found = tfind(&(named){.name = (char *)name}, &kept->tree, by_name);
    return found ? (*found)->index : NO_LINE;
}

result_names results_known(const results *kept)
{
    return (result_names){find, kept};
}

static size_t add(results *kept, const char *name)
{
    if (kept->count == kept->capacity) {
        kept->capacity = 2 * kept->capacity + 16;
        kept->calls = allocated(reallocarray(kept->calls, kept->capacity, sizeof *kept->calls));
        kept->names = allocated(reallocarray(kept->names, kept->capacity, sizeof *kept->names));
    }
    named *entry = allocated(malloc(sizeof *entry));
    *entry = (named){.name = allocated(strdup(name)), .index = kept->count};
    allocated(tsearch(entry, &kept->tree, by_name));
    kept->names[kept->count] = entry;
    kept->calls[kept->count] = (call){0};
    return kept->count++;
}

static void copy_type(named *entry, lw_type type)
{
    entry->type = type;
    entry->type.text = "";
    if (type.c) {
        entry->c_type = *type.c;
        entry->c_type.text = entry->c_type.target = "";
        entry->type.c = &entry->c_type;
    }
}

void results_keep(results *kept, const char *name, call *made)
{
    size_t index = find(kept, name);
    if (index == NO_LINE)
        index = add(kept, name);
    lw_type type;
    lw_value **product = call_product(made, &type);
    copy_type(kept->names[index], type);

    lw_value *earlier = kept->calls[index].result;
    kept->calls[index].result = *product;
    *product = earlier; /* for call_release, since it may be an argument */
}

void results_write_names(const results *kept, FILE *out)
{
    for (size_t i = 0; i < kept->count; i++)
        fprintf(out, "%s\n", kept->names[i]->name);
}

static json_t *json_results(const results *kept)
{
    json_t *list = json_array();
    for (size_t i = 0; i < kept->count; i++) {
        const named *entry = kept->names[i];
        json_array_append_new(list, with_value(json_pack("{ss}", "name", entry->name), "value",
                                               kept->calls[i].result, entry->type));
    }
    return json_pack("{so}", "names", list);
}

void results_print(const results *kept)
{
    if (output_is_json()) {
        print_json(json_results(kept));
        return;
    }
    for (size_t i = 0; i < kept->count; i++) {
        char *literal = allocated(value_literal(kept->calls[i].result, kept->names[i]->type));
        print_line("%s = %s", kept->names[i]->name, literal);
        free(literal);
    }
}
