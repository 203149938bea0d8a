#include "runtime/loading/request.h"

#include "runtime/loading/image.h"

#include <errno.h>
#include <string.h>

#define FIXED "a plugin's policy is fixed at its first load"

void lw_request_aim(lw_request *load, const lw_vm *vm)
{
    lw_overrides_aim(load->overrides, load->source->path, NULL);
    const lw_override *whole = lw_override_for(load->overrides, NULL);
    load->identity.lane = whole && whole->lane ? whole->lane : &lw_process_lane;
    load->identity.owner = whole && whole->policy == LW_PRIVATE ? vm : NULL;
}

lw_status lw_request_identify(lw_request *load)
{
    const lw_source *source = load->source;
    load->identity.linked = source->linked;
    load->identity.declarations = source->declarations ? source->declarations : "";
    if (source->linked)
        return LW_OK;
    struct stat file;
    if (stat(source->path, &file) != 0)
        return lw_fail(load->failure, LW_UNREADABLE, "cannot read %s: %s", source->path,
                       strerror(errno));
    lw_identify_file(&load->identity, &file);
    return LW_OK;
}

lw_status lw_request_check_targets(const lw_request *load, const lw_image *image)
{
    lw_overrides_aim(load->overrides, load->source->path, &image->names);
    for (size_t i = 0; i < load->overrides->count; i++) {
        const lw_override *override = &load->overrides->items[i];
        if (override->policy == LW_PRIVATE && override->procedure && !override->whole_plugin)
            return lw_fail(
                load->failure, LW_BAD_POLICY,
                "%s is a procedure, and only a whole plugin can be private: write %s=private",
                override->target, lw_file_name(load->source->path));
    }
    return LW_OK;
}

lw_status lw_request_check_identity(const lw_request *load, const lw_image *image)
{
    const lw_identity *has = &image->identity;
    const lw_identity *wants = &load->identity;
    const char *path = load->source->path;
    bool asks_nothing = !lw_override_for(load->overrides, NULL);
    if (has->owner != wants->owner && !asks_nothing)
        return lw_fail(load->failure, LW_POLICY_CONFLICT, "%s is already in this VM, %s; " FIXED,
                       path, has->owner ? "as private" : "and not as private");
    if (has->lane != wants->lane)
        return lw_fail(load->failure, LW_POLICY_CONFLICT,
                       "%s is already loaded on %s, not %s; " FIXED " in the process", path,
                       has->lane->account.name, wants->lane->account.name);
    return LW_OK;
}

static bool overrides_any(const lw_overrides *overrides)
{
    for (size_t i = 0; i < overrides->count; i++)
        if (overrides->items[i].procedure || overrides->items[i].whole_plugin)
            return true;
    return false;
}

lw_status lw_request_check_procedures(const lw_request *load, const lw_image *image)
{
    lw_status status = lw_request_check_targets(load, image);
    /* This keeps the usual further load from taking longer for a plugin of many procedures. */
    if (!image->overridden && !overrides_any(load->overrides))
        return status;
    for (size_t i = 0; status == LW_OK && i < image->info.proc_count; i++) {
        const lw_entry *entry = image->entries[i];
        if (!lw_entry_suits(entry, lw_override_for(load->overrides, entry), image->sharing))
            status = lw_fail(load->failure, LW_POLICY_CONFLICT,
                             "%s is already loaded with %s as %s (%s); " FIXED " in the process",
                             load->source->path, entry->info.name, entry->info.policy_name,
                             entry->info.reason);
    }
    return status;
}
