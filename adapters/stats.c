/* The accounts, for the host to read. */
#include "adapters/lanes.h"

#include <laneway/stats.h>

#include <inttypes.h>
#include <stdio.h>

void lw_stats_enable(bool on)
{
    lw_watch_for(LW_WATCH_COUNTS, on);
}

/* The lanes' accounts, then the names'. NULL gives the first, and the last gives NULL. */
static lw_account *after(lw_account *account)
{
    if (account && !account->is_lane)
        return lw_account_after(account);
    lw_lane *lane = account ? LW_CONTAINER(account, lw_lane, account)->next : &lw_process_lane;
    return lane ? &lane->account : lw_account_after(NULL);
}

void lw_stats_reset(void)
{
    for (lw_account *account = NULL; (account = after(account));)
        for (lw_count count = 0; count < LW_COUNTS; count++)
            atomic_store_explicit(&account->counts[count], 0, memory_order_relaxed);
}

/* False for a name with nothing to its account. */
static bool read_account(const lw_account *account, lw_stats *record)
{
    *record = (lw_stats){
        .name = account->name,
        .is_lane = account->is_lane,
        .calls = account->counts[LW_CALLS],
        .held_ns = account->counts[LW_TIME_HELD],
        .waits = account->counts[LW_WAITS],
        .waited_ns = account->counts[LW_TIME_WAITED],
        .waits_caused = account->counts[LW_WAITS_CAUSED],
        .caused_ns = account->counts[LW_TIME_CAUSED],
        .mode_changes = account->counts[LW_MODE_CHANGES],
    };
    return record->is_lane || record->calls || record->waits || record->waits_caused;
}

size_t lw_stats_read(lw_stats *records, size_t room)
{
    size_t count = 0;
    for (lw_account *account = NULL; (account = after(account));) {
        lw_stats record;
        if (!read_account(account, &record))
            continue;
        if (records && count < room)
            records[count] = record;
        count++;
    }
    return count;
}

/* A name is a plugin's text, so all but printable ASCII is escaped. One that does not fit is cut.
 */
static void write_name(char *out, const char *end, const char *name)
{
    for (; *name && out + sizeof "\\xFF" <= end; name++) {
        unsigned char byte = (unsigned char)*name;
        out += sprintf(out, byte >= ' ' && byte <= '~' ? "%c" : "\\x%02X", byte);
    }
    *out = '\0';
}

static double milliseconds(uint64_t nanoseconds)
{
    return (double)nanoseconds / LW_MILLISECOND;
}

void lw_stats_print(void (*print)(void *data, const char *line), void *data)
{
    if (!print)
        return;
    char line[512];
    snprintf(line, sizeof line, "%12s %11s %9s %11s %9s %11s  %s", "CALLS", "HELD ms", "WAITS",
             "WAITED ms", "CAUSED", "CAUSED ms", "NAME");
    print(data, line);
    for (lw_account *account = NULL; (account = after(account));) {
        lw_stats row;
        if (!read_account(account, &row))
            continue;
        char *name =
            line + snprintf(line, sizeof line,
                            "%12" PRIu64 " %11.3f %9" PRIu64 " %11.3f %9" PRIu64 " %11.3f  ",
                            row.calls, milliseconds(row.held_ns), row.waits,
                            milliseconds(row.waited_ns), row.waits_caused,
                            milliseconds(row.caused_ns));
        if (row.is_lane)
            sprintf(name, "%s (%" PRIu64 " changes of mode)", row.name, row.mode_changes);
        else
            write_name(name, line + sizeof line, row.name);
        print(data, line);
    }
}
