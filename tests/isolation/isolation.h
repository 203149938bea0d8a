#ifndef TESTS_ISOLATION_ISOLATION_H
#define TESTS_ISOLATION_ISOLATION_H

#include "tests/fixture/fixture.h"

#define OWN(id) ISOLATION_PLUGINS "/" id ".rxplugin"

#ifdef __GLIBC__
#define need_unmapping() ((void)0)
#else
#define need_unmapping() skip_if(true, "musl never unmaps code")
#endif

/* A new VM that has loaded the plugin under those overrides. */
static inline lw_vm *vm_with(const char *path, const char *policy)
{
    lw_vm *vm = new_vm();
    if (load_with_policy(vm, path, policy) != LW_OK)
        fail_msg("%s", lw_vm_error(vm));
    return vm;
}

/* A new value of the VM, with what the procedure returns. */
static inline lw_value *result_of(lw_vm *vm, const char *name)
{
    lw_value *result = lw_value_create(vm);
    assert_ok(lw_call(find(vm, name), 0, NULL, result));
    return result;
}

#define assert_policy(vm, name, expected)                                                          \
    assert_string_equal(lw_describe(find(vm, name))->policy_name, expected)

#endif
