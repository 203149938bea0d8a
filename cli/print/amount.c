#include "cli/print/amount.h"

#include "stress/count.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

amount amount_of(double value, const char *unit)
{
    static const char *const ladders[][4] = {
        {"ns", "µs", "ms", "s"}, {"B", "kB", "MB", "GB"}, {"/s", "k/s", "M/s", "G/s"}};
    amount written = {""};
    if (!isfinite(value))
        return written;
    for (size_t i = 0; i < COUNT(ladders); i++) {
        for (size_t rung = 1; rung < 4 && value >= 999.5 && !strcmp(unit, ladders[i][rung - 1]);
             rung++) {
            value /= 1000;
            unit = ladders[i][rung];
        }
    }
    int decimals = value < 9.995 ? 2 : value < 99.95 ? 1 : 0;
    snprintf(written.text, sizeof written.text, "%.*f%s%s", decimals, value, *unit ? " " : "",
             unit);
    return written;
}
