/* The plugin header's macros, in each form of one plugin. All but the first are linked in. */
#include "tests/fixture/fixture.h"

static const char *const forms[] = {"loaded", "linked", "linked_too"};

/* Gives the main VM that form, in place of the last. False after them all. */
static bool use_form(size_t index)
{
    static lw_plugin *plugin;
    if (plugin)
        assert_ok(lw_unload(plugin));
    plugin = NULL;
    if (index == COUNT(forms))
        return false;
    lw_provider_options search = {.size = sizeof search, .paths = PROVIDERS};
    assert_ok(lw_load_provider(main_vm(), forms[index], &search, NULL, &plugin));
    return true;
}

static lw_proc *macro(const char *name)
{
    return find(main_vm(), name);
}

TEST(a_plugin_of_several_files_keeps_its_claim_its_helpers_and_its_constructors)
{
    for (size_t form = 0; use_form(form); form++) {
        lw_value *result = blank();
        assert_ok(lw_call(macro("macros.identify"), 0, NULL, result));
        assert_string_equal(lw_get_string(result), forms[form]);
        assert_int_equal(lw_get_int(result), 1);
        assert_int_equal(lw_describe(macro("macros.digits"))->policy, LW_SESSION);
    }
}

TEST(arguments_come_in_order)
{
    for (size_t form = 0; use_form(form); form++) {
        lw_value *digits[11];
        for (size_t i = 0; i < COUNT(digits); i++)
            digits[i] = number((int64_t)(i + 1) % 10);
        lw_set_float(digits[0], 1.25);
        lw_value *result = blank();
        assert_ok(lw_call(macro("macros.digits"), COUNT(digits), digits, result));
        assert_int_equal(lw_get_int(result), 12345678901);
        assert_string_equal(lw_get_string(result), "12345678901");
        assert_true(lw_get_float(result) == 2.5);
    }
}

TEST(an_early_return_resets_the_signal_and_runs_what_follows_endproc)
{
    for (size_t form = 0; use_form(form); form++) {
        for (int way = 0; way <= 3; way++) {
            lw_value *argument = string("before");
            lw_value *result = blank();
            lw_set_int(argument, way);
            assert_ok(CALL(macro("macros.leave_by"), result, argument));
            assert_int_equal(lw_get_int(result), way == 0 ? INT64_MAX : 0);
            assert_true(lw_get_float(result) == (way == 1 ? 1.5 : 0));
            assert_string_equal(lw_get_string(result), way == 2 ? "before" : "");
            assert_string_equal(lw_get_string(argument), "after");
        }
        assert_signal(CALL(macro("macros.leave_by"), NULL, number(4)), LW_SIGNAL_NOTREADY);
        assert_error_has("no such way");
    }
}

TEST(arrays_are_pushed_cut_short_and_rearranged)
{
    for (size_t form = 0; use_form(form); form++) {
        lw_value *items = blank();
        lw_value *result = blank();
        assert_ok(lw_set_string(lw_insert_child(items, 0), "given"));
        assert_ok(CALL(macro("macros.shuffle"), result, items));
        assert_int_equal(lw_child_count(result), 4);
        assert_string_equal(lw_get_string(lw_child(result, 0)), "pushed");
        assert_int_equal(lw_get_int(lw_child(result, 0)), 13);
        assert_true(lw_get_float(lw_child(result, 0)) == 1.5);
        assert_string_equal(lw_get_string(lw_child(result, 1)), "set");
        assert_string_equal(lw_get_string(lw_child(result, 3)), "given");
        assert_int_equal(lw_child_count(items), 2);
        assert_string_equal(lw_get_string(lw_child(items, 0)), "");
        assert_true(lw_get_float(lw_child(items, 1)) == 2.5);
    }
}

TEST(payloads_and_counted_strings_reach_the_host)
{
    for (size_t form = 0; use_form(form); form++) {
        lw_value *bytes = blank();
        assert_ok(lw_set_payload(bytes, "\1\0\2", 3, NULL));
        lw_value *result = blank();
        assert_ok(CALL(macro("macros.rewrap"), result, bytes));
        assert_int_equal(lw_get_string_length(result), 3);
        const lw_payload_hooks *hooks;
        assert_memory_equal(lw_get_payload(result, NULL, &hooks), "\1\0\2", 3);
        assert_string_equal(hooks->type_name, "macros.box");
        lw_value_destroy(result);
    }
}

TEST(a_class_is_made_through_its_interface_and_calls_its_own_methods)
{
    for (size_t form = 0; use_form(form); form++) {
        lw_vm *vm = main_vm();
        lw_value *shape = blank();
        lw_value *result = blank();
        assert_ok(lw_construct(vm, "macros.shape", NULL, 0, NULL, shape));
        assert_string_equal(lw_get_class(shape), "macros.square");
        assert_status(lw_construct(vm, "macros.shape", "sized", 1, VALUES(number(-3)), shape),
                      LW_NOT_FOUND);
        assert_ok(lw_construct(vm, "macros.shape", "sized", 1, VALUES(number(3)), shape));
        assert_ok(lw_call_method(vm, "volume", 2, VALUES(shape, number(5)), result));
        assert_int_equal(lw_get_int(result), 45);

        assert_ok(CALL(macro("macros.attempt"), result, shape));
        assert_int_equal(lw_get_int(result), LW_SIGNAL_FUNCTION_NOT_FOUND);

        assert_ok(lw_set_class_uninitialized(shape, "macros.square"));
        assert_signal(CALL(macro("macros.square.area"), NULL, shape),
                      LW_SIGNAL_OBJECT_NOT_INITIALIZED);
    }
}

TEST(a_say_exit_may_take_a_length_or_not)
{
    for (size_t form = 0; use_form(form); form++) {
        lw_value *heard = blank();
        assert_ok(CALL(macro("macros.listen_by"), heard, number(1)));
        assert_ok(lw_say(main_vm(), "one", 3));
        assert_ok(CALL(macro("macros.listen_by"), heard, number(2)));
        assert_string_equal(lw_get_string(heard), "old one");
        assert_ok(lw_say(main_vm(), "three", 5));
        assert_ok(CALL(macro("macros.listen_by"), heard, number(0)));
        assert_string_equal(lw_get_string(heard), "5 three");
    }
}

TEST(declarations_have_signatures_and_no_code)
{
    lw_plugin *plugin;
    assert_ok(lw_load_provider(main_vm(), "declared", NULL, NULL, &plugin));
    assert_int_equal(lw_plugin_describe(plugin)->manifest_version, 0);
    const lw_proc_info *info = lw_describe(lw_plugin_proc(plugin, 1));
    assert_string_equal(info->arguments, "expose way=.int");
    assert_non_null(info->problem);
    assert_non_null(lw_find_class(main_vm(), "macros.square"));
}

TEST(a_service_counts_only_if_the_hosts_struct_covers_it)
{
    rxpa_host_services_v1 services;
    memset(&services, 0xFF, sizeof services);
    services.abi_version = RXPA_HOST_SERVICES_ABI_V1;
    services.struct_size = offsetof(rxpa_host_services_v1, string_set) + 1;
    assert_true(rxpa_host_has_object_set_type(&services));
    assert_int_equal(SETSTRINGLENGTH(&services, NULL, "", 0), -1);
    services.object_set_type = NULL;
    assert_int_equal(SETOBJECTTYPE(&services, NULL, "a.b"), -1);
    assert_int_equal(SETOBJECTTYPE(NULL, NULL, "a.b"), -1);
    services.abi_version++;
    assert_false(rxpa_host_has_string_view(&services));
}
