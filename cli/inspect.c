/* laneway inspect: what each procedure declares, and the policy that it gets. */
#include "cli/hosting.h"
#include "cli/options.h"
#include "cli/print/json.h"
#include "cli/print/output.h"
#include "cli/reports/description.h"

/* A file that does not load spoils only its own entry; the first such failure is also "error". */
static void add_failure(json_t *report, const char *path, const problem *why)
{
    json_t *error = json_problem(why);
    if (!json_object_get(report, "error"))
        json_object_set(report, "error", error);
    json_array_append_new(
        json_object_get(report, "plugins"),
        json_pack("{so s[] so}", "path", json_text(path), "procedures", "error", error));
}

static void print_catalogue(const catalogue *listed)
{
    json_t *report = json_pack("{s[]}", "plugins");
    const char *gap = "";
    for (size_t i = 0; i < listed->count; i++) {
        const listed_plugin *each = &listed->plugins[i];
        if (each->failure) {
            remark("%s", each->failure->text);
            add_failure(report, each->info.path, each->failure);
        } else if (output_is_json()) {
            json_array_append_new(json_object_get(report, "plugins"), json_plugin(each));
        } else {
            fputs(gap, output());
            gap = "\n";
            print_plugin(each);
        }
    }
    if (output_is_json())
        print_json(json_incref(report));
    json_decref(report);
}

static exit_status inspect(const catalogue_plan *plan, catalogue *listed)
{
    problem why;
    bool all_loaded = catalogue_read(listed, plan, &why);
    if (listed->count < plan->paths.count)
        return fail_with(&why);
    print_catalogue(listed);
    if (!all_loaded)
        return EXIT_TROUBLE;
    remark_on_strays(listed->strays, listed->stray_count);
    if (!listed->aftermath)
        return EXIT_WELL;
    remark("%s", listed->aftermath->text);
    return EXIT_UNTESTED;
}

exit_status command_inspect(int argc, char **argv)
{
    catalogue_plan plan = {.audible = true, .without_addresses = true};
    declarations declared = {0};
    const syntax rules = {
        .operands = "PLUGIN...",
        .fewest_operands = 1,
        .description = "Lists each procedure's signature, the policy that it declares, the one\n"
                       "that it gets, and why. Loads the plugins in the sandbox, and calls no\n"
                       "procedure.\n",
        .options = (option_spec[]){POLICY_OPTION(&plan.options.policy),
                                   DECLARE_OPTIONS(&declared),
                                   NO_SANDBOX_OPTION(&plan.unconfined),
                                   {0}},
    };
    exit_status status;
    catalogue listed = {0};
    problem why;
    if (options_parse(&rules, argc, argv, &plan.paths, &status))
        status = gather_declarations(&declared, &plan.options, &why) ? inspect(&plan, &listed)
                                                                     : fail_with(&why);
    catalogue_free(&listed);
    release_declarations(&declared, &plan.options);
    return status;
}
