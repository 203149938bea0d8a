#include "runtime/policy.h"

/* An override changes only exclusion: a procedure that declares a session always enters it. */
static lw_adapter choose(lw_declaration declared, const lw_override *override)
{
    bool claims = declared == LW_DECLARED_REENTRANT || declared == LW_DECLARED_SESSION;
    bool on_lane = override ? override->policy == LW_LEGACY : !claims;
    return (on_lane ? LW_ON_LANE : LW_AT_ONCE) |
           (declared == LW_DECLARED_SESSION ? LW_IN_SESSION : LW_AT_ONCE);
}

void lw_entry_claim(lw_entry *entry, lw_claim claim)
{
    entry->info.declared = claim.declared;
    entry->info.reason = claim.reason;
    lw_entry_override(entry, NULL);
}

void lw_entry_override(lw_entry *entry, const lw_override *override)
{
    static const lw_policy policies[] = {[LW_AT_ONCE] = LW_REENTRANT,
                                         [LW_ON_LANE] = LW_LEGACY,
                                         [LW_IN_SESSION] = LW_SESSION,
                                         [LW_ON_LANE_IN_SESSION] = LW_LEGACY};
    entry->adapter = choose(entry->info.declared, override);
    entry->info.policy = policies[entry->adapter];
    entry->info.policy_name = lw_policy_name(entry->info.policy);
    if (override)
        entry->info.reason = override->from_environment ? "overridden by LANEWAY_POLICY"
                                                        : "overridden by the load options";
}

bool lw_entry_suits(const lw_entry *entry, const lw_override *override)
{
    /* A load that asks for nothing accepts more exclusion than it would have had, never less. */
    return choose(entry->info.declared, override) == entry->adapter ||
           (!override && (entry->adapter & LW_ON_LANE));
}
