#include "bench/fixture.h"

#include "bench/suite.h"
#include "stress/calls/installed.h"
#include "stress/sandbox/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sendfile.h>
#include <unistd.h>

bool copy_plugin(char path[PATH_MAX])
{
    char original[PATH_MAX];
    installed_file("bench.rxplugin", original);
    snprintf(path, PATH_MAX, "%s/laneway-bench-XXXXXX", scratch_parent());
    int from = open(original, O_RDONLY | O_CLOEXEC);
    int to = from < 0 ? -1 : mkostemp(path, O_CLOEXEC);
    ssize_t sent = to < 0 ? -1 : 1;
    while (sent > 0)
        sent = sendfile(to, from, NULL, INT_MAX);
    if (sent < 0) {
        problem why;
        problem_set(&why, PROBLEM_SYSTEM, "cannot copy %s to %s: %s", original, path,
                    strerror(errno));
        case_failed(&why);
    }
    if (sent < 0 && to >= 0)
        unlink(path);
    close(from);
    close(to);
    return sent == 0;
}

bool succeeded(const lw_vm *vm, lw_status status)
{
    if (status != LW_OK) {
        problem why;
        problem_from_vm(&why, PROBLEM_LOAD, vm, status);
        case_failed(&why);
    }
    return status == LW_OK;
}

/* LANEWAY_POLICY could otherwise make a row measure something else than it says. */
static void check_policy(const lw_proc_info *info)
{
    if (strstr(info->name, lw_policy_name(info->policy)))
        return;
    problem why;
    problem_set(&why, PROBLEM_USAGE, "%s is %s: %s", info->name, lw_policy_name(info->policy),
                info->reason);
    case_failed(&why);
}

void fixture_open(fixture *opened, const char *procedure)
{
    *opened = (fixture){0};
    char path[PATH_MAX];
    installed_file("bench.rxplugin", path);
    if (!succeeded(NULL, lw_vm_create(NULL, &opened->vm)) ||
        !succeeded(opened->vm, lw_load(opened->vm, path, NULL, NULL)))
        return;
    opened->proc = lw_find(opened->vm, procedure);
    opened->result = lw_value_create(opened->vm);
    for (int i = 0; i < 2; i++) {
        opened->argv[i] = lw_value_create(opened->vm);
        lw_set_int(opened->argv[i], 2 + i);
    }
    bool whole = opened->proc && opened->result && opened->argv[0] && opened->argv[1];
    if (succeeded(opened->vm, whole ? LW_OK : LW_INVALID))
        check_policy(lw_describe(opened->proc));
}

void fixture_close(fixture *opened)
{
    lw_vm_destroy(opened->vm);
}

void fixture_check(const fixture *opened, size_t argc, lw_status expected)
{
    lw_status status = lw_call(opened->proc, argc, (lw_value **)opened->argv, opened->result);
    if (status != expected)
        succeeded(opened->vm, status == LW_OK ? LW_INVALID : status);
}
