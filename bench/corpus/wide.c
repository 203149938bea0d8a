/* A safe plugin with PROCEDURES procedures, up to 500. Each has its own code and its own counter,
 * and all take one lock, so that any two of them share something. */
#include <rxpa/crexxpa.h>

#include <pthread.h>

#define TEN(X, n) X(n##0) X(n##1) X(n##2) X(n##3) X(n##4) X(n##5) X(n##6) X(n##7) X(n##8) X(n##9)
#define FIFTY(X, n, a, b, c, d, e) TEN(X, n##a) TEN(X, n##b) TEN(X, n##c) TEN(X, n##d) TEN(X, n##e)
#define HUNDRED(X, n) FIFTY(X, n, 0, 1, 2, 3, 4) FIFTY(X, n, 5, 6, 7, 8, 9)
#define FROM_100_TO_599(X) HUNDRED(X, 1) HUNDRED(X, 2) HUNDRED(X, 3) HUNDRED(X, 4) HUNDRED(X, 5)

RXPA_PLUGIN_PROCESS_REENTRANT

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

#define DEFINE(n)                                                                                  \
    PROCEDURE(add##n)                                                                              \
    {                                                                                              \
        static rxinteger total;                                                                    \
        pthread_mutex_lock(&lock);                                                                 \
        RETURNINT(total += GETINT(ARG0) % (n));                                                    \
        pthread_mutex_unlock(&lock);                                                               \
    }
FROM_100_TO_599(DEFINE)

#define LIST(n) {add##n, "wide.add" #n},
static const struct {
    rxpa_libfunc function;
    const char *name;
} procedures[] = {FROM_100_TO_599(LIST)};

LOADFUNCS
for (size_t i = 0; i < PROCEDURES; i++)
    ADDPROC(procedures[i].function, procedures[i].name, "b", ".int", "amount=.int");
ENDLOADFUNCS
