#include "cli/stress/wording.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

const wording finding_words[] = {
    [FOUND_SAME] = {"same", "same as serial"},
    [FOUND_WRONG] = {"wrong", "WRONG"},
    [FOUND_UNCONFIRMED] = {"unconfirmed", "differed, but the serial check did not finish"},
    [FOUND_UNTESTED] = {"untested", "not tested: no call completed"},
    [FOUND_VARIES_REPEATED] = {"varies", "not compared: changes when repeated"},
    [FOUND_VARIES_WITH_ORDER] = {"varies", "not compared: changes after other calls"},
    [FOUND_VARIES_WITH_VM] = {"varies", "not compared: changes with the VM or thread"},
    [FOUND_VARIES_LATER] = {"varies", "not compared: changes in a long serial run"},
};

const wording disturbance_words[] = {
    [DISTURB_CHURN] = {"churned", "VMs replaced"},
    [DISTURB_MOVE] = {"moved", "moves between threads"},
    [DISTURB_FAIL_LOADS] = {"failed_loads", "failed loads rolled back"},
    [DISTURB_NEST] = {"nested", "nested calls"},
};

const wording cause_words[] = {
    [BLAME_UNKNOWN] = {"unknown", "Whether it also happens with one call at a time is not known."},
    [BLAME_CONCURRENCY] = {"concurrency", "It did not happen with one call at a time."},
    [BLAME_SERIAL] = {"serial",
                      "It happens with one call at a time, so concurrency is not tested."},
};

const char *const verdict_words[] = {
    [STRESS_PASSED] = "passed",
    [STRESS_FAILED] = "failed",
    [STRESS_INCONCLUSIVE] = "inconclusive",
};

bool ended_in_setup(const stress_report *report)
{
    return ended_by_plugin(report->ended) && report->setup_line != NO_LINE;
}

sentence describe_ending(const stress_report *report)
{
    static const char *const occasions[] = {
        [PHASE_LOADING] = "while loading",
        [PHASE_SURVEY] = "in the serial run",
        [PHASE_RUNNING] = "with the VMs running",
        [PHASE_CLOSING] = "while destroying the VMs",
        [PHASE_DONE] = "after the last VM was destroyed",
    };
    sentence out = {"The run finished"};
    const char *when = ended_in_setup(report) ? "in a set-up line" : occasions[report->ended.phase];
    int number = report->ended.number;
    switch (report->ended.kind) {
    case ENDED_CUT_SHORT:
        return (sentence){"Calls that were still running were abandoned, so as to stop on time"};
    case ENDED_CRASH:
        snprintf(out.text, sizeof out.text, "The process crashed (%s) %s", strsignal(number), when);
        break;
    case ENDED_EXIT:
        snprintf(out.text, sizeof out.text, "The process exited with status %d %s", number, when);
        break;
    case ENDED_HANG:
        snprintf(out.text, sizeof out.text, "The process hung %s", when);
        break;
    case ENDED_FAULT:
        snprintf(out.text, sizeof out.text, "The run broke off: %s", report->fault.text);
        break;
    case ENDED_WELL:
        break;
    }
    return out;
}

bool was_compared(const call_report *each)
{
    return each->found == FOUND_SAME || each->differences > 0;
}

const char *caveat(const call_report *each)
{
    if (each->found != FOUND_SAME)
        return NULL;
    if (each->signalled)
        return "it only ever raised a signal; check its arguments";
    if (each->on_lane)
        return NULL;
    if (each->most_at_once < 2)
        return "it never ran in two threads at once";
    if (each->lonely)
        return "add a --call with other arguments, since equal ones can hide a race";
    return NULL;
}

double calls_per_second(const stress_report *report)
{
    return report->seconds > 0 ? round((double)report->made / report->seconds) : 0;
}

sentence describe_omission(const omission *each)
{
    sentence out = {"No made-up call to this procedure can be repeated"};
    if (each->ended.kind == ENDED_CRASH)
        snprintf(out.text, sizeof out.text, "This call crashed (%s) with one VM",
                 strsignal(each->ended.number));
    else if (each->ended.kind == ENDED_EXIT)
        snprintf(out.text, sizeof out.text, "This call exited with status %d with one VM",
                 each->ended.number);
    else if (each->ended.kind == ENDED_HANG)
        return (sentence){"This call hung or was too slow with one VM"};
    return out;
}
