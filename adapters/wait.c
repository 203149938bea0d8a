#include "adapters/wait.h"

#include "adapters/account.h"

static _Atomic(const lw_wait_hooks *) hooks;
static _Atomic lw_nanoseconds longest_wait;

lw_status lw_set_wait_hooks(const lw_wait_hooks *given)
{
    if (given && (!LW_IS_WHOLE(given) || !given->before || !given->after))
        return LW_INVALID;
    atomic_store(&hooks, given);
    return LW_OK;
}

void lw_set_deadline(uint64_t nanoseconds)
{
    lw_watch_for(LW_WATCH_HOLDER, nanoseconds > 0);
    atomic_store(&longest_wait, nanoseconds);
}

static void begin(lw_wait *wait)
{
    lw_nanoseconds longest = atomic_load(&longest_wait);
    if (!longest || __builtin_add_overflow(lw_now(), longest, &wait->deadline))
        wait->deadline = LW_FOREVER;
    wait->hooks = atomic_load(&hooks);
    if (wait->hooks)
        wait->cookie = wait->hooks->before(wait->hooks->data);
}

bool lw_wait_sleep(lw_wait *wait, _Atomic uint32_t *word, uint32_t expected, lw_nanoseconds limit)
{
    wait->failure = lw_want_judge(&wait->want);
    if (wait->failure != LW_OK)
        return false;
    if (!wait->deadline)
        begin(wait);
    if (wait->deadline != LW_FOREVER) {
        lw_nanoseconds now = lw_now();
        if (now >= wait->deadline) {
            wait->failure = LW_TIMED_OUT;
            return false;
        }
        limit = lw_least(limit, wait->deadline - now);
    }
    lw_sleep_on(word, expected, limit);
    return true;
}

void lw_wait_end(lw_wait *wait)
{
    lw_want_withdraw(&wait->want);
    if (wait->hooks)
        wait->hooks->after(wait->hooks->data, wait->cookie);
}
