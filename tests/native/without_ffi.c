#include "tests/fixture/fixture.h"

TEST(a_c_library_is_refused_with_the_reason)
{
    lw_load_options options = {.declarations = "int constructions(void);"};
    assert_status(lw_load(main_vm(), SPECIMENS, &options, NULL), LW_NOT_PLUGIN);
    assert_error_has("without libffi");
    assert_status(lw_load(main_vm(), NATIVES, NULL, NULL), LW_NOT_PLUGIN);
    assert_error_has("without libffi");
}
