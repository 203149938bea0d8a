#include "stress/sandbox/inheritance.h"

#include <signal.h>
#include <stdbool.h>
#include <unistd.h>

const int FATAL_SIGNALS[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, 0};

void close_all_but(const int *list, size_t count, int first, int second)
{
    int highest = first > second ? first : second;
    for (size_t i = 0; i < count; i++)
        highest = list[i] > highest ? list[i] : highest;
    int each = STDERR_FILENO + 1;
    for (; each <= highest; each++) {
        bool kept = each == first || each == second;
        for (size_t i = 0; i < count; i++)
            kept |= each == list[i];
        if (!kept)
            close(each);
    }
    closefrom(each);
}
