/* A safe plugin with PROCEDURES procedures, up to 5,000. Each has its own code and its own counter,
 * and all take one lock, so that any two of them share something. */
#include <rxpa/crexxpa.h>

#include <pthread.h>

#define TEN(X, n) X(n##0) X(n##1) X(n##2) X(n##3) X(n##4) X(n##5) X(n##6) X(n##7) X(n##8) X(n##9)
#define FIFTY(X, n, a, b, c, d, e) TEN(X, n##a) TEN(X, n##b) TEN(X, n##c) TEN(X, n##d) TEN(X, n##e)
#define HUNDRED(X, n) FIFTY(X, n, 0, 1, 2, 3, 4) FIFTY(X, n, 5, 6, 7, 8, 9)
#define FIVE_HUNDRED(X, n, a, b, c, d, e)                                                          \
    HUNDRED(X, n##a) HUNDRED(X, n##b) HUNDRED(X, n##c) HUNDRED(X, n##d) HUNDRED(X, n##e)
#define THOUSAND(X, n) FIVE_HUNDRED(X, n, 0, 1, 2, 3, 4) FIVE_HUNDRED(X, n, 5, 6, 7, 8, 9)
#if PROCEDURES <= 500
#define EACH(X) FIVE_HUNDRED(X, 1, 0, 1, 2, 3, 4)
#else
#define EACH(X) THOUSAND(X, 1) THOUSAND(X, 2) THOUSAND(X, 3) THOUSAND(X, 4) THOUSAND(X, 5)
#endif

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
EACH(DEFINE)

#define LIST(n) {add##n, "wide.add" #n},
static const struct {
    rxpa_libfunc function;
    const char *name;
} procedures[] = {EACH(LIST)};

LOADFUNCS
for (size_t i = 0; i < PROCEDURES; i++)
    ADDPROC(procedures[i].function, procedures[i].name, "b", ".int", "amount=.int");
ENDLOADFUNCS
