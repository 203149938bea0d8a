#include "bench/suites/fixture.h"

#include "bench/suites/suite.h"
#include "stress/catalogue/installed.h"
#include "stress/sandbox/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sendfile.h>
#include <unistd.h>

void place_shipped(placement *placed, const char *stem)
{
    *placed = (placement){0};
    char name[32];
    snprintf(name, sizeof name, "%s.rxplugin", stem);
    installed_file(name, placed->path);
}

static bool copy_plugin(const char *stem, char path[PATH_MAX])
{
    placement shipped;
    place_shipped(&shipped, stem);
    const char *original = shipped.path;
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

bool place_copy(placement *placed, const char *stem, lw_policy policy, const char *lane)
{
    bool copied = copy_plugin(stem, placed->path);
    placed->policy = policy;
    snprintf(placed->override, sizeof placed->override, "%s=%s%s%s", strrchr(placed->path, '/') + 1,
             lw_policy_name(policy), lane ? ":" : "", lane ? lane : "");
    return copied;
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
static void check_policy(const lw_proc_info *info, const placement *from)
{
    if (*from->override ? info->policy == from->policy
                        : strstr(info->name, lw_policy_name(info->policy)) != NULL)
        return;
    problem why;
    problem_set(&why, PROBLEM_USAGE, "%s is %s: %s", info->name, lw_policy_name(info->policy),
                info->reason);
    case_failed(&why);
}

void fixture_open(fixture *opened, const char *procedure)
{
    char stem[16];
    snprintf(stem, sizeof stem, "%.*s", (int)strcspn(procedure, "."), procedure);
    placement shipped;
    place_shipped(&shipped, stem);
    fixture_open_from(opened, &shipped, procedure);
}

void fixture_open_from(fixture *opened, const placement *from, const char *procedure)
{
    *opened = (fixture){0};
    lw_load_options options = {sizeof options, .policy = *from->override ? from->override : NULL};
    if (!succeeded(NULL, lw_vm_create(NULL, &opened->vm)) ||
        !succeeded(opened->vm, lw_load(opened->vm, from->path, &options, NULL)))
        return;
    opened->proc = lw_find(opened->vm, procedure);
    opened->result = lw_value_create(opened->vm);
    for (int i = 0; i < 2; i++) {
        opened->argv[i] = lw_value_create(opened->vm);
        lw_set_int(opened->argv[i], 2 + i);
    }
    bool whole = opened->proc && opened->result && opened->argv[0] && opened->argv[1];
    if (succeeded(opened->vm, whole ? LW_OK : LW_INVALID))
        check_policy(lw_describe(opened->proc), from);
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
