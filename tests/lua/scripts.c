/* Each script is a test, and so has a process of its own. */
#include "tests/lua/host.h"
#include "tests/runner.h"

#include <unistd.h>

#define SCRIPT(name)                                                                               \
    TEST(lua_##name)                                                                               \
    {                                                                                              \
        run_script(#name);                                                                         \
    }

SCRIPT(scalars)
SCRIPT(arrays)
SCRIPT(objects)
SCRIPT(callbacks)
SCRIPT(plugins)
SCRIPT(threads)
SCRIPT(memory)
SCRIPT(collector)
SCRIPT(gates)
SCRIPT(debian_modules)

TEST(lua_libraries)
{
    skip_if(!WITH_FFI, "this build has no libffi");
    run_script("libraries");
}

TEST(lua_ungated)
{
    skip_if(RACES_ARE_FATAL, "this is a data race");
    run_script("ungated");
}

TEST(lua_manual)
{
    assert_int_equal(chdir(BUILD_DIRECTORY "/examples"), 0);
    run_script("manual");
}
