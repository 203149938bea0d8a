#include "cli/shell/strays.h"

#include "cli/hosting.h"
#include "cli/memory.h"
#include "stress/calls/scope.h"

#include <stdlib.h>
#include <string.h>

static void add_target(void *data, const char *name, bool from_environment)
{
    strays *left = data;
    left->targets = allocated(reallocarray(left->targets, left->count + 1, sizeof *left->targets));
    left->targets[left->count++] = (stray_target){allocated(strdup(name)), from_environment};
}

bool strays_open(strays *left, const char *policy, problem *why)
{
    lw_vm *empty;
    if (lw_vm_create(NULL, &empty) != LW_OK)
        return problem_no_memory(why);
    lw_status status = lw_unmatched_targets(empty, policy, add_target, left);
    if (status != LW_OK)
        problem_from_vm(why, PROBLEM_USAGE, empty, status);
    lw_vm_destroy(empty);
    return status == LW_OK;
}

static void write_target(void *out, const char *name, bool from_environment)
{
    (void)from_environment;
    fwrite(name, 1, strlen(name) + 1, out);
}

void strays_write(lw_vm *vm, const char *policy, FILE *out)
{
    lw_unmatched_targets(vm, policy, write_target, out);
}

static bool is_among(const char *name, const char *written, size_t size)
{
    for (const char *each = written; each < written + size; each += strlen(each) + 1)
        if (strcmp(each, name) == 0)
            return true;
    return false;
}

void strays_narrow(strays *left, const char *written, size_t size)
{
    size_t kept = 0;
    for (size_t i = 0; i < left->count; i++) {
        if (is_among(left->targets[i].name, written, size))
            left->targets[kept++] = left->targets[i];
        else
            free((char *)left->targets[i].name);
    }
    left->count = kept;
    left->is_tried = true;
}

void strays_close(strays *left)
{
    if (left->is_tried)
        remark_on_strays(left->targets, left->count);
    strays_narrow(left, "", 0);
    free(left->targets);
}
