/* An unmarked plugin whose only state is an exported counter, which its payload hooks change too.
 */
#include <rxpa/crexxpa.h>

__attribute__((visibility("default"))) rxinteger own_count;

/* For when it is loaded as a plain C library. */
__attribute__((visibility("default"))) long own_next(void);
long own_next(void)
{
    return (long)++own_count;
}

#ifdef IMPORTS
/* A test writes the name of a real function over this one. */
void an_import_whose_name_is_replaced(void);
__attribute__((used)) static void (*const import)(void) = an_import_whose_name_is_replaced;
#endif

static void finalize(RXPA_UNUSED void *value)
{
    own_count += 100;
}

static const rxpa_native_payload_ops token_ops = {"token", NULL, finalize};
static const rxpa_native_payload_ops label_ops = {"label", NULL, NULL};

PROCEDURE(next)
{
    RETURNINT(++own_count);
}

PROCEDURE(token)
{
    SETNATIVEPAYLOAD(RETURN, "t", 1, &token_ops, 0);
}

PROCEDURE(label)
{
    SETNATIVEPAYLOAD(RETURN, "l", 1, &label_ops, 0);
}

PROCEDURE(version)
{
    RETURNSTR("version 1");
}

LOADFUNCS
ADDPROC(next, "own.next", "b", ".int", "");
ADDPROC(token, "own.token", "b", ".binary", "");
ADDPROC(label, "own.label", "b", ".binary", "");
ADDPROC(version, "own.version", "b", ".string", "");
ENDLOADFUNCS
