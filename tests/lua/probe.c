/* Procedures of every shape. The namespace gives the policy: `lane` is legacy, `own` has a session,
 * and `probe` is reentrant. */
#include <rxpa/crexxpa.h>

#include <stdatomic.h>
#include <stdlib.h>

static _Thread_local rxinteger *current;
static const rxpa_host_services_v1 *_Atomic services;
static atomic_int sessions;

/* Unguarded, so that ThreadSanitizer sees a hook or a legacy call that is off the lane. */
static rxinteger tokens;
static rxinteger total;

static void *create(void)
{
    sessions++;
    return calloc(1, sizeof *current);
}

static void *create_with_host(const rxpa_host_services_v1 *host)
{
    services = host;
    return create();
}

static void destroy(void *session)
{
    sessions--;
    free(session);
}

static int enter(void *session, RXPA_UNUSED uint32_t capabilities, void **previous)
{
    *previous = current;
    current = session;
    return 0;
}

static void leave(void *previous)
{
    current = previous;
}

static uint32_t capabilities_of(const char *name)
{
    return name[0] == 'l'   ? 0
           : name[0] == 'o' ? RXPA_PROCEDURE_CAP_SESSION_AFFINE
                            : RXPA_PROCEDURE_CAP_PROCESS_REENTRANT;
}

RXPA_PLUGIN_SESSION_WITH_HOST(create, destroy, enter, leave, capabilities_of, create_with_host)

/* Every slot, whatever is declared. */
static void copy(void *to, void *from)
{
    const char *text = NULL;
    size_t length = 0;
    services->string_view(from, &text, &length);
    services->string_set(to, text, length);
    SETINT(to, GETINT(from));
    SETFLOAT(to, GETFLOAT(from));
    const rxpa_native_payload_ops *ops = NULL;
    const void *bytes = GETNATIVEPAYLOAD(from, &length, &ops, NULL);
    if (ops && ops->copy)
        ops->copy(to, from);
    else if (bytes)
        SETNATIVEPAYLOAD(to, bytes, length, ops, 0);
    SETNUMATTRS(to, GETNUMATTRS(from));
    for (rxinteger i = 0; i < GETNUMATTRS(from); i++)
        copy(GETATTR(to, i), GETATTR(from, i));
}

PROCEDURE(echo)
{
    copy(RETURN, ARG0);
}

PROCEDURE(gather)
{
    SETNUMATTRS(RETURN, NUM_ARGS);
    for (rxinteger i = 0; i < NUM_ARGS; i++)
        copy(GETATTR(RETURN, i), ARG(i));
}

PROCEDURE(add)
{
    RETURNINT(GETINT(ARG0) + GETINT(ARG1));
}

PROCEDURE(nothing)
{
}

PROCEDURE(increment)
{
    for (rxinteger i = 0; i < NUM_ARGS; i++)
        SETINT(ARG(i), GETINT(ARG(i)) + 1);
    RETURNINT(NUM_ARGS);
}

PROCEDURE(resize)
{
    SETNUMATTRS(ARG0, GETINT(ARG1));
    if (GETINT(ARG1) == 13)
        RETURNSIGNAL(SIGNAL_FAILURE, "unlucky")
    if (GETINT(ARG1) > 0)
        SETSTRING(GETATTR(ARG0, 0), "first");
}

PROCEDURE(raise_signal)
{
    RETURNSIGNAL(GETINT(ARG0), GETSTRING(ARG1))
}

static const rxpa_native_payload_ops token_ops;

static void copy_token(void *to, void *from)
{
    tokens++;
    SETNATIVEPAYLOAD(to, GETNATIVEPAYLOAD(from, NULL, NULL, NULL), sizeof(rxinteger), &token_ops,
                     0);
}

static void finalize_token(RXPA_UNUSED void *value)
{
    tokens--;
}

static const rxpa_native_payload_ops token_ops = {"token", copy_token, finalize_token};

PROCEDURE(make_token)
{
    rxinteger number = GETINT(ARG0);
    tokens++;
    SETNATIVEPAYLOAD(RETURN, &number, sizeof number, &token_ops, 0);
}

PROCEDURE(advance_token)
{
    rxinteger *number = GETNATIVEPAYLOAD(ARG0, NULL, NULL, NULL);
    RETURNINT(number ? ++*number : -1);
}

PROCEDURE(count_tokens)
{
    RETURNINT(tokens);
}

PROCEDURE(count_sessions)
{
    RETURNINT(sessions);
}

PROCEDURE(in_session)
{
    RETURNINT(current != NULL);
}

PROCEDURE(next_in_session)
{
    RETURNINT(++*current);
}

PROCEDURE(get_total)
{
    RETURNINT(total);
}

PROCEDURE(set_total)
{
    total = GETINT(ARG0);
}

/* (receiver, descriptor, arguments...) gives {the result, the arguments afterwards...}. */
PROCEDURE(send)
{
    SETNUMATTRS(RETURN, NUM_ARGS - 1);
    if (CALLMETHOD(ARG0, GETSTRING(ARG1), NUM_ARGS - 2, &ARG2, GETATTR(RETURN, 0)) == 0)
        for (rxinteger i = 2; i < NUM_ARGS; i++)
            copy(GETATTR(RETURN, i - 1), ARG(i));
}

/* Adds the second argument afterwards, which shows whether a nested call has disturbed it. */
PROCEDURE(apply)
{
    if (CALLMETHOD(ARG0, "rxsig1|of|.int|n=.int", 1, &ARG1, RETURN) == 0)
        RETURNINT(GETINT(RETURN) + GETINT(ARG1));
}

/* Gives the callback's signal instead of raising it; or raises the one that it is told to. */
PROCEDURE(attempt)
{
    CALLMETHODX(ARG0, "rxsig1|of|.void|", 0, NULL, NULL, RETURN);
    if (GETINT(ARG1))
        RETURNSIGNAL(GETINT(ARG1), "my own words")
}

/* Keeps in the first argument the object that the second gives it. */
PROCEDURE(listen)
{
    CALLMETHOD(ARG1, "rxsig1|listener|.object|", 0, NULL, ARG0);
}

static _Thread_local void *listener;

/* While its method `run` runs, `emit` calls the same receiver. */
PROCEDURE(subscribe)
{
    listener = ARG0;
    CALLMETHOD(ARG0, "rxsig1|run|.int|", 0, NULL, RETURN);
    listener = NULL;
}

PROCEDURE(emit)
{
    CALLMETHOD(listener, "rxsig1|on|.int|n=.int", 1, &ARG0, RETURN);
}

/* Every scalar slot is set as well. */
PROCEDURE(make_full_token)
{
    rxinteger number = 1;
    SETINT(RETURN, 7);
    SETFLOAT(RETURN, 7);
    SETSTRING(RETURN, "seven");
    tokens++;
    SETNATIVEPAYLOAD(RETURN, &number, sizeof number, &token_ops, 0);
}

/* Gives how many of its argument's int, float and children were set, and then sets them all. */
PROCEDURE(soil)
{
    RETURNINT((GETINT(ARG0) != 0) + (GETFLOAT(ARG0) != 0) + (GETNUMATTRS(ARG0) != 0));
    SETINT(ARG0, 1);
    SETFLOAT(ARG0, 1);
    SETNUMATTRS(ARG0, GETINT(ARG1));
}

LOADFUNCS
ADDPROC(echo, "probe.int", "b", ".int", "n=.int");
ADDPROC(echo, "probe.float", "b", ".float", "x=.float");
ADDPROC(echo, "probe.string", "b", ".string", "text=.string");
ADDPROC(echo, "probe.binary", "b", ".binary", "bytes=.binary");
ADDPROC(echo, "probe.boolean", "b", ".boolean", "flag=.boolean");
ADDPROC(echo, "probe.decimal", "b", ".decimal", "amount=.decimal");
ADDPROC(echo, "probe.object", "b", ".object", "thing=.object");
ADDPROC(echo, "probe.ints", "b", ".int[]", "numbers=.int[]");
ADDPROC(echo, "probe.strings", "b", ".string[]", "words=.string[]");
ADDPROC(echo, "probe.grid", "b", ".float[*,*]", "rows=.float[*,*]");
ADDPROC(echo, "probe.objects", "b", ".object[]", "things=.object[]");
ADDPROC(echo, "probe.text_as_int", "b", ".int", "text=.string");
ADDPROC(echo, "probe.int_as_text", "b", ".string", "n=.int");
ADDPROC(echo, "probe.float_as_void", "b", ".void", "x=.float");
ADDPROC(echo, "probe.anything_as_int", "b", ".int", "thing=.object");
ADDPROC(echo, "probe.broken", "b", ".int", "a=.int;b=.int");
ADDPROC(gather, "probe.defaults", "b", ".string[]", "a=.string,b='two',c=3,?d=.string");
ADDPROC(gather, "probe.list", "b", ".int[]", "head=.string,...=.int");
ADDPROC(add, "probe.add", "b", ".int", "a=.int,b=.int");
ADDPROC(add, "probe.add_default", "b", ".int", "a=.int,b=10");
ADDPROC(nothing, "probe.nothing", "b", ".void", "");
ADDPROC(increment, "probe.increment", "b", ".int", "expose a=.int,b=.int,expose c=5");
ADDPROC(increment, "probe.increment_all", "b", ".void", "expose ...=.int");
ADDPROC(increment, "probe.increment_object", "b", ".void", "expose thing=.object");
ADDPROC(resize, "probe.resize", "b", ".void", "expose words=.string[],count=.int");
ADDPROC(resize, "probe.resize_copy", "b", ".void", "words=.string[],count=.int");
ADDPROC(raise_signal, "probe.raise", "b", ".void", "code=.int,text=.string");
ADDPROC(count_sessions, "probe.sessions", "b", ".int", "");
ADDPROC(in_session, "probe.in_session", "b", ".boolean", "");
ADDPROC(advance_token, "probe.advance", "b", ".int", "token=.object");
ADDPROC(advance_token, "probe.advance_binary", "b", ".int", "token=.binary");
ADDPROC(send, "probe.send", "b", ".void", "receiver=.object,descriptor=.string,...=.object");
ADDPROC(attempt, "probe.attempt", "b", ".object", "receiver=.object,instead=0");
ADDPROC(attempt, "probe.attempt_code", "b", ".int", "receiver=.object,instead=0");
ADDPROC(listen, "probe.listen", "b", ".void", "keeper=.object,source=.object");
ADDPROC(apply, "probe.apply", "b", ".int", "function=.object,n=.int");
ADDPROC(apply, "lane.apply", "b", ".int", "function=.object,n=.int");
ADDPROC(apply, "own.apply", "b", ".int", "function=.object,n=.int");
ADDPROC(next_in_session, "own.next", "b", ".int", "");
ADDPROC(make_token, "lane.token", "b", ".probe..token", "number=.int");
ADDPROC(make_token, "lane.binary_token", "b", ".binary", "number=.int");
ADDPROC(make_token, "lane.int_token", "b", ".int", "number=.int");
ADDPROC(count_tokens, "lane.tokens", "b", ".int", "");
ADDPROC(get_total, "lane.total", "b", ".int", "");
ADDPROC(set_total, "lane.set_total", "b", ".void", "total=.int");
ADDPROC(subscribe, "probe.subscribe", "b", ".int", "receiver=.object");
ADDPROC(emit, "probe.emit", "b", ".int", "n=.int");
ADDPROC(emit, "probe.emit_object", "b", ".int", "n=.object");
ADDPROC(make_full_token, "lane.full_int", "b", ".int", "");
ADDPROC(make_full_token, "lane.full_float", "b", ".float", "");
ADDPROC(make_full_token, "lane.full_string", "b", ".string", "");
ADDPROC(make_full_token, "lane.full_optional", "b", ".int", "?thing=.object");
ADDPROC(soil, "probe.soil_int", "b", ".int", "n=.int,children=.int");
ADDPROC(soil, "probe.soil_float", "b", ".int", "x=.float,children=.int");
ADDPROC(soil, "probe.soil_boolean", "b", ".int", "flag=.boolean,children=.int");
ADDPROC(soil, "probe.soil_string", "b", ".int", "text=.string,children=.int");
ENDLOADFUNCS
