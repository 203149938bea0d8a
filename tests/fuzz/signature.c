/* "RETURNS|ARGUMENTS". What is accepted means the same once it is respelt, and can be called. */
#include "runtime/signature.h"
#include "tests/fuzz/fuzz.h"

static lw_status check_defaults(lw_vm *vm, void *data, size_t argc, lw_value **argv,
                                lw_value *result)
{
    (void)data, (void)result;
    const lw_signature *signature = lw_describe(lw_find(vm, "fuzz.given"))->signature;
    for (size_t i = signature->minimum; i < argc; i++) {
        const lw_parameter *parameter = &signature->parameters[i];
        if (parameter->fallback && parameter->type.kind == LW_KIND_STRING)
            REQUIRE(strcmp(lw_get_string(argv[i]), parameter->fallback) == 0);
        if (parameter->fallback && parameter->type.kind == LW_KIND_INT)
            REQUIRE(lw_get_int(argv[i]) == strtoll(parameter->fallback, NULL, 10));
    }
    return LW_OK;
}

static lw_proc *define(lw_vm *vm, const char *name, const char *returns, const char *arguments)
{
    lw_definition definition = {0, name, returns, arguments, LW_REENTRANT, check_defaults, NULL};
    lw_proc *proc = NULL;
    lw_status status = lw_define(vm, &definition, &proc);
    REQUIRE(status == LW_OK || (status == LW_BAD_SIGNATURE && strstr(lw_vm_error(vm), name)));
    return proc;
}

static char *respell_arguments(const lw_signature *signature)
{
    char *text;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    for (size_t i = 0; i < signature->count; i++) {
        const lw_parameter *each = &signature->parameters[i];
        fprintf(out, "%s%s%s%s=%s", i ? "," : "", each->exposed ? "expose " : "",
                each->optional ? "?" : "", each->name, each->type.text);
    }
    fclose(out);
    return text;
}

static void call_with_fewest_arguments(lw_vm *vm, lw_proc *proc, size_t argc)
{
    lw_value **argv = calloc(argc + 1, sizeof *argv);
    for (size_t i = 0; i < argc; i++)
        argv[i] = lw_value_create(vm);
    lw_status status = lw_call(proc, argc, argv, NULL);
    REQUIRE(status == LW_OK);
    free(argv);
}

void fuzz(lw_vm *vm, char *text, size_t length)
{
    (void)length;
    const char *returns = strsep(&text, "|");
    lw_proc *given = define(vm, "fuzz.given", returns, text);
    if (!given)
        return;
    const lw_signature *signature = lw_describe(given)->signature;
    REQUIRE(signature->minimum <= signature->count && signature->count <= signature->maximum);

    char *arguments = respell_arguments(signature);
    lw_proc *respelt = define(vm, "fuzz.respelt", signature->result.text, arguments);
    REQUIRE(respelt && lw_signatures_agree(signature, lw_describe(respelt)->signature));
    free(arguments);
    call_with_fewest_arguments(vm, given, signature->minimum);
}
