#include "tests/fixture/fixture.h"

/* Each payload here is a name, which its hooks write in the journal. */
static const char *name_of(void *value)
{
    return lw_get_payload(value, NULL, NULL);
}

static void finalize(void *value)
{
    note("finalize(%s)", name_of(value));
}

static void copy(void *destination, void *source)
{
    const lw_payload_hooks *hooks;
    note("copy(%s)", (char *)lw_get_payload(source, NULL, &hooks));
    assert_ok(lw_set_payload(destination, "twin", sizeof "twin", hooks));
}

static const lw_payload_hooks finalised = {"finalised", NULL, finalize};
static const lw_payload_hooks copied = {"copied", copy, finalize};

static lw_value *give_payload(lw_value *value, const char *name, const lw_payload_hooks *hooks)
{
    assert_ok(lw_set_payload(value, name, strlen(name) + 1, hooks));
    return value;
}

static lw_value *payload(const char *name)
{
    return give_payload(blank(), name, &finalised);
}

TEST(each_setter_finalises_and_drops_a_payload_with_hooks)
{
    lw_value *value = blank();
    lw_set_int(give_payload(value, "int", &finalised), 1);
    assert_null(name_of(value));
    lw_set_float(give_payload(value, "float", &finalised), 1);
    assert_null(name_of(value));
    assert_ok(lw_set_string(give_payload(value, "string", &finalised), "a"));
    assert_null(name_of(value));
    assert_journal("finalize(int) finalize(float) finalize(string)");
}

static void finalize_in_plugin(void *value)
{
    note("finalize(%s)", (char *)GETNATIVEPAYLOAD(value, NULL, NULL, NULL));
}

static const rxpa_native_payload_ops plugin_ops = {"plugin's", NULL, finalize_in_plugin};

PROCEDURE(use_each_setter)
{
    SETNATIVEPAYLOAD(ARG0, "a", 2, &plugin_ops, 0);
    SETNATIVEPAYLOAD(ARG0, "b", 2, &plugin_ops, 0);
    SETINT(ARG0, 1);
    SETNATIVEPAYLOAD(ARG0, "c", 2, &plugin_ops, 0);
    SETFLOAT(ARG0, 1);
    SETNATIVEPAYLOAD(ARG0, "d", 2, &plugin_ops, 0);
    SETSTRING(ARG0, "text");
    assert_null(GETNATIVEPAYLOAD(ARG0, NULL, NULL, NULL));
    note("end");
}

TEST(a_legacy_plugins_setters_finalise_at_once)
{
    assert_ok(CALL(mock_procedure(MOCK_UNMARKED, use_each_setter, "a=.binary"), NULL, blank()));
    assert_journal("finalize(a) finalize(b) finalize(c) finalize(d) end");
}

TEST(a_reentrant_plugins_setters_finalise_after_the_call)
{
    assert_ok(CALL(mock_procedure(MOCK_V1, use_each_setter, "a=.binary"), NULL, blank()));
    assert_journal("end finalize(a) finalize(b) finalize(c) finalize(d)");
}

static void finalize_with_int(void *value)
{
    note("finalize(%s, %d)", name_of(value), (int)lw_get_int(value));
}

TEST(a_finaliser_sees_the_int_that_went_with_its_payload)
{
    static const lw_payload_hooks hooks = {"handle", NULL, finalize_with_int};
    lw_set_int(give_payload(number(7), "a", &hooks), 8);
    assert_journal("finalize(a, 7)");
}

TEST(a_setter_may_take_its_bytes_from_the_payload_that_it_drops)
{
    lw_value *value = payload("name");
    assert_ok(lw_set_string(value, name_of(value)));
    assert_string_equal(lw_get_string(value), "name");
    give_payload(value, "other", &finalised);
    give_payload(value, name_of(value) + 1, NULL);
    assert_string_equal(name_of(value), "ther");
    assert_journal("finalize(name) finalize(other)");
}

TEST(every_way_that_a_value_goes_finalises_it_once)
{
    lw_vm *vm = new_vm();
    lw_value *value = lw_value_create(vm);
    lw_value_clear(give_payload(value, "cleared", &finalised));
    give_payload(lw_insert_child(lw_insert_child(value, 0), 0), "removed", &finalised);
    lw_remove_child(value, 0);
    give_payload(lw_insert_child(value, 0), "cut", &finalised);
    assert_ok(lw_set_child_count(value, 0));
    assert_ok(lw_value_copy(give_payload(value, "overwritten", &finalised), blank()));
    lw_value_destroy(give_payload(value, "destroyed", &finalised));
    give_payload(lw_value_create(vm), "left", &finalised);
    lw_vm_destroy(vm);
    assert_journal("finalize(cleared) finalize(removed) finalize(cut) finalize(overwritten) "
                   "finalize(destroyed) finalize(left)");
}

TEST(a_copy_hook_installs_the_destinations_payload)
{
    lw_value *destination = blank();
    assert_ok(lw_value_copy(destination, give_payload(blank(), "first", &copied)));
    assert_journal("copy(first)");
    assert_string_equal(name_of(destination), "twin");
}

TEST(without_a_copy_hook_each_duplicate_is_finalised)
{
    lw_value *source = payload("a");
    lw_value *destination = blank();
    assert_ok(lw_value_copy(destination, source));
    assert_ptr_not_equal(name_of(destination), name_of(source));
    lw_value_destroy(source);
    lw_value_destroy(destination);
    assert_journal("finalize(a) finalize(a)");
}

PROCEDURE(return_payload)
{
    SETNATIVEPAYLOAD(RETURN, "new", 4, &plugin_ops, 0);
    SETINT(SIGNAL, GETINT(ARG0));
}

TEST(a_result_is_finalised_once_whatever_becomes_of_it)
{
    lw_proc *proc = mock_procedure(MOCK_V1, return_payload, "signal=.int");
    lw_value *result = payload("old");
    assert_ok(CALL(proc, NULL, number(0)));
    assert_journal("finalize(new)");
    assert_signal(CALL(proc, result, number(3)), 3);
    assert_journal("finalize(new)");
    assert_ok(CALL(proc, result, number(0)));
    assert_journal("finalize(old)");
    lw_value_destroy(result);
    assert_journal("finalize(new)");
}

static void finalize_on_lane(void *value)
{
    assert_lane_held();
    finalize(value);
}

static void copy_on_lane(void *destination, void *source)
{
    assert_lane_held();
    copy(destination, source);
}

TEST(both_hooks_run_on_the_lane_outside_any_call)
{
    static const lw_payload_hooks hooks = {"checked", copy_on_lane, finalize_on_lane};
    lw_value *source = give_payload(blank(), "a", &hooks);
    lw_value *destination = blank();
    assert_ok(lw_value_copy(destination, source));
    lw_value_destroy(source);
    lw_value_destroy(destination);
    assert_journal("copy(a) finalize(a) finalize(twin)");
    assert_lane_free();
}

PROCEDURE(drop_payload)
{
    SETINT(ARG0, 0);
    note("dropped");
}

HOST_FUNCTION(call_inner)
{
    lw_status status = lw_call(mock_procedure(MOCK_V1, drop_payload, "a=.int"), argc, argv, NULL);
    note("returned");
    return status;
}

TEST(a_finaliser_waits_for_the_outermost_call_and_then_takes_the_lane)
{
    static const lw_payload_hooks hooks = {"checked", NULL, finalize_on_lane};
    lw_proc *outer = define(main_vm(), "host.outer", LW_REENTRANT, call_inner, "a=.int");
    assert_ok(CALL(outer, NULL, give_payload(blank(), "a", &hooks)));
    assert_journal("dropped returned finalize(a)");
}

/* The reentrant procedure may be holding a lock that the finaliser takes. */
TEST(inside_a_legacy_call_a_finaliser_waits_only_for_the_reentrant_one)
{
    lw_proc *outer = define(main_vm(), "host.outer", LW_LEGACY, call_inner, "a=.int");
    assert_ok(CALL(outer, NULL, payload("a")));
    assert_journal("dropped finalize(a) returned");
}

TEST(a_finaliser_runs_after_the_session_is_left)
{
    struct mock *mock = new_mock("a", MOCK_V2);
    mock_add(mock, "drop", drop_payload, "", "a=.int");
    mock_add(mock, "demoted", drop_payload, "", "a=.int");
    assert_ok(load_with_policy(main_vm(), mock->path, "a.demoted=legacy"));
    take_journal();
    assert_ok(CALL(find(main_vm(), "a.drop"), NULL, payload("p")));
    assert_ok(CALL(find(main_vm(), "a.demoted"), NULL, payload("q")));
    assert_journal("a.enter(1) dropped a.leave(0) finalize(p) "
                   "a.enter(1) dropped a.leave(0) finalize(q)");
}

PROCEDURE(drop_while_the_lane_is_taken)
{
    struct task *occupant = occupy_lane();
    SETINT(ARG0, 0);
    assert_journal("");
    vacate_lane(occupant);
}

TEST(a_reentrant_procedure_does_not_wait_for_the_lane_to_drop_a_payload)
{
    lw_proc *proc = mock_procedure(MOCK_V1, drop_while_the_lane_is_taken, "a=.int");
    assert_ok(CALL(proc, NULL, payload("a")));
    assert_journal("finalize(a)");
}

TEST(leaving_the_outermost_gate_runs_the_finalisers_put_off)
{
    lw_gate *gate;
    assert_ok(lw_gate_create(&(lw_gate_options){.policy = LW_REENTRANT}, &gate));
    assert_ok(lw_gate_enter(gate));
    assert_ok(lw_gate_enter(gate));
    lw_value_destroy(payload("a"));
    assert_ok(lw_gate_leave(gate));
    assert_journal("");
    assert_ok(lw_gate_leave(gate));
    assert_journal("finalize(a)");
    lw_gate_destroy(gate);
}

static lw_value *owned;

static void finalize_owner(void *value)
{
    finalize(value);
    lw_value_destroy(owned);
}

TEST(a_finaliser_may_destroy_another_value)
{
    static const lw_payload_hooks hooks = {"owner", NULL, finalize_owner};
    owned = payload("owned");
    lw_value_destroy(give_payload(blank(), "owner", &hooks));
    assert_journal("finalize(owner) finalize(owned)");
}

static lw_value *payload_of_a_plugin(lw_vm *vm)
{
    struct mock *mock = new_mock("a", MOCK_V2);
    mock_add(mock, "make", return_payload, ".binary", "signal=0");
    load(vm, mock->path);
    lw_value *value = lw_value_create(vm);
    assert_ok(lw_call(find(vm, "a.make"), 0, NULL, value));
    take_journal();
    return value;
}

TEST(a_vm_finalises_its_values_before_its_sessions_go)
{
    lw_vm *vm = new_vm();
    payload_of_a_plugin(vm);
    lw_vm_destroy(vm);
    assert_journal("finalize(new) a.destroy(1)");
}

TEST(an_unloaded_plugins_session_lasts_until_its_last_payload_goes)
{
    lw_value *first = payload_of_a_plugin(main_vm());
    lw_value *second = blank();
    assert_ok(lw_value_copy(second, first));
    assert_ok(lw_unload(load(main_vm(), "./a.rxplugin")));
    lw_value_destroy(first);
    assert_journal("finalize(new)");
    lw_value_destroy(second);
    assert_journal("finalize(new) a.destroy(1)");
}

HOST_FUNCTION(destroy_other_vm)
{
    lw_vm *other = new_vm();
    payload_of_a_plugin(other);
    lw_vm_destroy(other);
    return LW_OK;
}

TEST(a_vm_destroyed_inside_another_vms_call_keeps_that_order)
{
    define(main_vm(), "host.destroy", LW_REENTRANT, destroy_other_vm, NULL);
    call_for_int(main_vm(), "host.destroy");
    assert_journal("finalize(new) a.destroy(1)");
}
