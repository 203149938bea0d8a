#include "runtime/loading/policy.h"

/* The lane that the procedure must run on; or NULL. */
static lw_lane *choose_lane(lw_declaration declared, const lw_override *override,
                            const char *sharing)
{
    if (override && !(override->policy == LW_PRIVATE && sharing))
        return override->lane;
    bool claims = declared == LW_DECLARED_REENTRANT || declared == LW_DECLARED_SESSION;
    return claims ? NULL : &lw_process_lane;
}

void lw_entry_claim(lw_entry *entry, lw_claim claim)
{
    entry->info.declared = claim.declared;
    entry->info.reason = claim.reason;
    lw_entry_override(entry, NULL, NULL);
}

void lw_entry_override(lw_entry *entry, const lw_override *override, const char *sharing)
{
    lw_proc_info *info = &entry->info;
    /* An override changes only exclusion: a procedure that declares a session always enters it. */
    bool in_session = info->declared == LW_DECLARED_SESSION;
    bool in_copy = override && override->policy == LW_PRIVATE;
    entry->lane = choose_lane(info->declared, override, sharing);
    entry->adapter = lw_adapter_for(entry->lane, in_session);

    if (entry->lane)
        info->policy = entry->adapter & LW_BY_NAME ? LW_NAMED_LANE : LW_LEGACY;
    else
        info->policy = in_copy ? LW_PRIVATE : in_session ? LW_SESSION : LW_REENTRANT;
    info->policy_name =
        entry->adapter & LW_BY_NAME ? entry->lane->account.name : lw_policy_name(info->policy);
    info->overridden = override != NULL;
    if (in_copy && entry->lane)
        info->reason = sharing;
    else if (override)
        info->reason = override->from_environment ? "overridden by LANEWAY_POLICY"
                                                  : "overridden by the load options";
}

bool lw_entry_suits(const lw_entry *entry, const lw_override *override, const char *sharing)
{
    /* A load that asks for nothing accepts more exclusion than it would have had, never less. A
     * named lane is more than none, and less than the process-wide one. */
    const lw_lane *wanted = choose_lane(entry->info.declared, override, sharing);
    return wanted == entry->lane || (!override && (!wanted || entry->info.policy == LW_PRIVATE));
}
