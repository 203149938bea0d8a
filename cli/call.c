/* laneway call: one call, and what came of it. */
#include "stress/calls/call.h"
#include "cli/hosting.h"
#include "cli/options.h"
#include "cli/print/output.h"
#include "cli/reports/outcome.h"

static exit_status make_and_report(const call *bound, lw_vm *vm)
{
    plugin_running(lw_describe(bound->proc)->name);
    return report_outcome(bound, vm, call_make(bound));
}

static exit_status load_and_call(words operands, const lw_load_options *options)
{
    scope where;
    call bound = {0};
    problem why;
    plugin_running(operands.items[0]);
    bool ready = scope_open(&where, (words){operands.items, 1}, options, &why);
    if (ready) {
        remark_on_unmatched_targets(where.vm, options->policy);
        ready = call_bind(&bound, &where, (words){operands.items + 1, operands.count - 1}, &why);
    }
    exit_status status = ready ? make_and_report(&bound, where.vm) : fail_with(&why);

    fflush(output()); /* the report survives a crash in a finaliser */
    plugin_running(operands.items[0]);
    call_release(&bound);
    scope_close(&where);
    plugin_running(NULL);
    return status;
}

exit_status command_call(int argc, char **argv)
{
    lw_load_options options = {0};
    declarations declared = {0};
    const syntax rules = {
        .operands = "PLUGIN NAME [ARG...]",
        .fewest_operands = 2,
        .description =
            "Makes one call. Prints the result, then any exposed arguments that changed.\n"
            "Each ARG is read as its declared type: -12, 2.5e3, true, any text, hex\n"
            "digits for .binary, and [a, b, \"c, d\"] or [[1, 2], [3]] for arrays.\n",
        .options = (option_spec[]){POLICY_OPTION(&options.policy), DECLARE_OPTIONS(&declared), {0}},
    };
    words operands;
    exit_status status;
    problem why;
    if (options_parse(&rules, argc, argv, &operands, &status))
        status = gather_declarations(&declared, &options, &why) ? load_and_call(operands, &options)
                                                                : fail_with(&why);
    release_declarations(&declared, &options);
    return status;
}
