/* C declarations. Each prototype gets a plan that holds together, and each refusal has a line. */
#include "tests/fuzz/fuzz.h"

#include "platform/memory.h"
#include "runtime/native/plan.h"

static void check_passing(const lw_passing *passing, size_t count)
{
    const lw_c_type *type = &passing->c;
    REQUIRE(type->text && type->target && passing->name);
    REQUIRE(type->width == 1 || type->width == 2 || type->width == 4 || type->width == 8);
    REQUIRE((uint64_t)type->lengths >> count == 0 && type->count <= LW_MAX_BYTES);
}

static lw_status check_prototype(void *text, const lw_prototype *prototype)
{
    lw_plan plan;
    lw_plan_make(&plan, prototype);
    REQUIRE(*plan.name && strstr(text, plan.name) && strstr(plan.prototype, plan.name));
    if (*plan.obstacle)
        return LW_OK;
    REQUIRE(plan.count == prototype->count);
    check_passing(&plan.result, 0);
    for (size_t i = 0; i < plan.count; i++) {
        check_passing(&plan.parameters[i], plan.count);
        REQUIRE(plan.parameters[i].kind != LW_KIND_VOID);
        for (size_t j = 0; j < plan.count; j++)
            REQUIRE(!(plan.parameters[i].c.lengths >> j & 1) ||
                    plan.parameters[j].kind == LW_KIND_INT);
    }
    return LW_OK;
}

void fuzz(lw_vm *vm, char *text, size_t length)
{
    (void)vm, (void)length;
    lw_failure failure = {0};
    lw_status status = lw_prototypes_read(text, check_prototype, text, &failure);
    REQUIRE(status == LW_OK || (status == LW_BAD_SIGNATURE && strstr(failure.words, "line ")));
    lw_free(failure.words);
}
