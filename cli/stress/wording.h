/* What the two forms of a stress run's report both say. */
#ifndef CLI_STRESS_WORDING_H
#define CLI_STRESS_WORDING_H

#include "stress/driver/improvise.h"

/* How something is called in JSON, and for people. */
typedef struct wording {
    const char *key;
    const char *phrase;
} wording;

typedef struct sentence {
    char text[sizeof(problem) + 64];
} sentence;

extern const wording finding_words[];
extern const wording disturbance_words[];
extern const wording cause_words[];
extern const char *const verdict_words[];

sentence describe_ending(const stress_report *report);
sentence describe_omission(const omission *each);

bool ended_in_setup(const stress_report *report);
bool was_compared(const call_report *each);
double calls_per_second(const stress_report *report);

/* Why a comparison that found nothing says less than it seems to; or NULL. */
const char *caveat(const call_report *each);

#endif
