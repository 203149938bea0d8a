/* Policy overrides. Their two readers accept the same lists, and a target is a piece of its list.
 */
#include "tests/fuzz/fuzz.h"

static void check_target(void *list, const char *target, bool from_environment)
{
    REQUIRE(from_environment || (*target && strstr(list, target) && !strpbrk(target, ",=*?")));
}

void fuzz(lw_vm *vm, char *text, size_t length)
{
    (void)length;
    /* The first load fixes the policies, and must not depend on the input. */
    lw_plugin *plugin;
    REQUIRE(lw_load(vm, SUMS_PLUGIN, NULL, &plugin) == LW_OK);
    lw_status read = lw_unmatched_targets(vm, text, check_target, text);
    REQUIRE(lw_unload(plugin) == LW_OK);

    lw_status loaded = lw_load(vm, SUMS_PLUGIN, &(lw_load_options){.policy = text}, NULL);
    if (read == LW_OK)
        REQUIRE(loaded == LW_OK || loaded == LW_POLICY_CONFLICT ||
                (loaded == LW_BAD_POLICY && strcasestr(text, "private")));
    else
        REQUIRE(loaded == read && (read == LW_BAD_POLICY || read == LW_LANE_LIMIT));
    REQUIRE((loaded == LW_OK) == (lw_find(vm, "sums.add") != NULL));
}
