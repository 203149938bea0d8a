/* Times, sizes and rates, for people. */
#ifndef CLI_PRINT_AMOUNT_H
#define CLI_PRINT_AMOUNT_H

typedef struct amount {
    char text[32];
} amount;

/* To three digits, in a unit that suits: "1.25 µs". `unit` is "ns", "B", "/s" or "". */
amount amount_of(double value, const char *unit);

#endif
