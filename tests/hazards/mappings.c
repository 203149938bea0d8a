/* What stays mapped, what cannot be mapped, and two copies of the library. */
#include "tests/fixture/fixture.h"

#include <dlfcn.h>

#define EMBEDDER HAZARD_PLUGINS "/embedder.rxplugin"

typedef lw_status loader(const char *path);

TEST(code_that_has_loaded_stays_mapped_after_its_last_vm)
{
    struct mock *mock = new_mock("a", MOCK_V2);
    lw_vm *vm = new_vm();
    assert_ok(lw_unload(load(vm, mock->path)));
    lw_vm_destroy(vm);
    assert_journal("a.map a.init a.create(1) a.destroy(1)");
    assert_true(is_mapped(mock->path));
}

static void use_then_outlive(void *module)
{
    assert_ok(((loader *)dlsym(module, "embedder_load"))(PLUGIN("sums")));
    stop_at_checkpoint();
}

TEST(a_module_with_laneway_in_it_stays_for_the_threads_that_used_it)
{
    void *module = dlopen(EMBEDDER, RTLD_NOW);
    assert_non_null(module);
    struct task *user = start_task(use_then_outlive, module);
    await_checkpoint();
    assert_int_equal(dlclose(module), 0);
    assert_true(is_mapped(EMBEDDER));
    release_checkpoint();
    finish_task(user);
}

TEST(a_plugin_belongs_to_the_first_copy_of_laneway_that_loads_it)
{
    loader *load_in_other_copy = dlsym(dlopen(EMBEDDER, RTLD_NOW), "embedder_load");
    load(main_vm(), PLUGIN("sums"));
    assert_status(load_in_other_copy(PLUGIN("sums")), LW_OTHER_COPY);

    assert_ok(load_in_other_copy(PLUGIN("racy")));
    assert_status(lw_load(main_vm(), PLUGIN("racy"), NULL, NULL), LW_OTHER_COPY);
    assert_error_has("another copy of Laneway");
    assert_ok(load_in_other_copy(PLUGIN("racy")));
}

TEST(a_want_of_static_tls_is_named_with_its_remedies)
{
    assert_status(lw_load(main_vm(), HAZARD_PLUGINS "/big_tls.rxplugin", NULL, NULL),
                  LW_STATIC_TLS);
    assert_error_has("needs more static thread-local storage than is left");
    assert_error_has("-ftls-model");
}
