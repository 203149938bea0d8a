#include "cli/reports/outcome.h"

#include "cli/memory.h"
#include "cli/print/json.h"
#include "cli/print/output.h"
#include "stress/calls/notation.h"
#include "stress/text/text.h"

#include <laneway/signals.h>

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static lw_type result_type(const call *made)
{
    return lw_describe(made->proc)->signature->result;
}

static bool is_reported(const call *made, size_t index)
{
    /* A number that a C function was to fill in is a result, even if it is 0. */
    const lw_parameter *parameter = call_parameter(made, index);
    bool is_result = parameter->type.c && parameter->type.c->form == LW_C_REFERENCE &&
                     made->given[index] && slots_set(made->given[index]) == 0;
    /* Whoever writes NULL for a `char **` wants nothing back through it. */
    bool is_declined =
        parameter->type.c && made->given[index] && is_null_pointer(made->given[index]);
    return parameter->exposed && !is_declined && (is_result || call_changed(made, index));
}

/* A pipe or a file gets the very bytes; a terminal must not take them as commands. */
static void print_string(const lw_value *value)
{
    if (output_is_terminal())
        text_write(output(), lw_get_string(value), lw_get_string_length(value), TEXT_LINES);
    else
        fwrite(lw_get_string(value), 1, lw_get_string_length(value), output());
    fputc('\n', output());
}

static void print_result(const call *made)
{
    lw_type type = result_type(made);
    slot shown = slot_shown(made->result, type);
    if (type.c && is_null_pointer(made->result)) {
        print_line("NULL");
    } else if (shown == SLOT_STRING) {
        print_string(made->result);
    } else if (shown != SLOT_NONE) {
        char *literal = allocated(slot_literal(made->result, type, shown));
        print_line("%s", literal);
        free(literal);
    }

    bool is_object = type.kind == LW_KIND_OBJECT && slot_is_set(made->result, SLOT_CLASS);
    if (!type.c && !is_object &&
        (slots_set(made->result) > 1 ||
         (shown != slot_declared(type) && type.kind != LW_KIND_OBJECT))) {
        char *literal = allocated(value_literal(made->result, type));
        remark("%s declares %s, and returned %s", lw_describe(made->proc)->name, type.text,
               literal);
        free(literal);
    }
}

static void print_outcome(const call *made, bool signalled)
{
    if (!signalled)
        print_result(made);
    for (size_t i = 0; i < made->argc; i++) {
        if (is_reported(made, i)) {
            const lw_parameter *parameter = call_parameter(made, i);
            char *literal = allocated(value_literal(made->argv[i], parameter->type));
            print_line("%s = %s", parameter->name, literal);
            free(literal);
        }
    }
}

json_t *with_value(json_t *object, const char *key, lw_value *value, lw_type type)
{
    char *literal = allocated(value_literal(value, type));
    json_object_update_new(object, json_pack("{so ss ss}",                               //
                                             key, json_value(value, type),               //
                                             "type", slot_name(slot_shown(value, type)), //
                                             "literal", literal));
    free(literal);
    return object;
}

static json_t *json_changes(const call *made)
{
    json_t *changes = json_array();
    for (size_t i = 0; i < made->argc; i++) {
        if (is_reported(made, i)) {
            const lw_parameter *parameter = call_parameter(made, i);
            json_t *change = json_pack("{sI so}", "position", (json_int_t)i + 1, "name",
                                       json_text(parameter->name));
            json_array_append_new(changes,
                                  with_value(change, "value", made->argv[i], parameter->type));
        }
    }
    return changes;
}

static json_t *json_outcome(const call *made, const lw_vm *vm, bool signalled)
{
    json_t *report =
        json_pack("{so sn sn so}", "procedure", json_text(lw_describe(made->proc)->name), "result",
                  "signal", "changed", json_changes(made));
    if (!signalled)
        return with_value(report, "result", made->result, result_type(made));
    json_object_set_new(report, "signal",
                        json_pack("{si ss so}",                             //
                                  "code", lw_vm_signal(vm),                 //
                                  "name", lw_signal_name(lw_vm_signal(vm)), //
                                  "text", json_text(lw_vm_signal_detail(vm))));
    return report;
}

static json_t *with_errno(json_t *report, int error)
{
    if (error)
        json_object_set_new(report, "errno", json_integer(error));
    return report;
}

exit_status report_outcome(const call *made, const lw_vm *vm, lw_status status)
{
    int error = status == LW_OK && lw_describe(made->proc)->prototype ? errno : 0;
    fflush(stdout);
    if (status != LW_OK && status != LW_SIGNAL) {
        problem why;
        problem_from_vm(&why, PROBLEM_PROCEDURE, vm, status);
        return fail_with(&why);
    }

    bool signalled = status == LW_SIGNAL;
    if (signalled)
        remark("%s", lw_vm_error(vm));
    if (output_is_json())
        print_json(with_errno(json_outcome(made, vm, signalled), error));
    else
        print_outcome(made, signalled);
    if (error && !output_is_json())
        remark("errno is %d: %s", error, strerror(error));
    return signalled ? EXIT_WRONG : EXIT_WELL;
}
