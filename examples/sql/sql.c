/* SQLite, with a connection for each VM. No two threads share one, so calls need no lock.
 *
 *     sql.open 'stock.db'                                 until then, the database is in memory
 *     sql.execute 'INSERT INTO parts VALUES (?, ?)' bolt 40
 *     sql.value 'SELECT count FROM parts WHERE name = ?' bolt
 *     sql.each OBJECT 'SELECT * FROM parts'               calls the object's method `row`
 */
#include <rxpa/crexxpa.h>

#include <sqlite3.h>
#include <stdbool.h>
#include <stdlib.h>

typedef struct session {
    sqlite3 *connection; /* NULL until it is first needed */
    bool can_call_back;
} session;

/* A host from before sessions calls no hook, and its programs all use the default. */
static session default_session;
static _Thread_local session *current = &default_session;

static void *create(void)
{
    return calloc(1, sizeof(session));
}

/* The helper table does not tell its size, and an older one ends before callmethod. The service
 * object_set_type came later than that, so a host that offers one has the other. */
static void *create_with_host(const rxpa_host_services_v1 *host)
{
    session *made = create();
    if (made)
        made->can_call_back = rxpa_host_has_object_set_type(host);
    return made;
}

static void destroy(void *ended)
{
    sqlite3_close_v2(((session *)ended)->connection);
    free(ended);
}

FINALIZER(close_default_session)
sqlite3_close_v2(default_session.connection);
}

/* A row's callback may call into another VM, so leaving restores what entering displaced. */
static int enter(void *entered, RXPA_UNUSED uint32_t capabilities, void **previous)
{
    *previous = current;
    current = entered;
    return 0;
}

static void leave(void *previous)
{
    current = previous;
}

/* SQLite can be built with no locks around its own statics, and then nothing may be claimed. */
static uint32_t capabilities_of(RXPA_UNUSED const char *name)
{
    return sqlite3_threadsafe() ? RXPA_PROCEDURE_CAP_SESSION_AFFINE : 0;
}

RXPA_PLUGIN_SESSION_WITH_HOST(create, destroy, enter, leave, capabilities_of, create_with_host)

/* The functions that take `signal` raise it when they fail. */
static bool fail(REGISTER signal, rxsignal code, const char *detail)
{
    SETINT(signal, code);
    SETSTRING(signal, detail);
    return false;
}

static bool fail_as(sqlite3 *connection, REGISTER signal)
{
    return fail(signal, SIGNAL_FAILURE, sqlite3_errmsg(connection));
}

/* A failure leaves the session with the connection that it had. That cannot be closed while
 * sql.each is reading from it. */
static bool reconnect(const char *path, REGISTER signal)
{
    enum { FLAGS = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX };
    enum { PATIENCE_MS = 5000 }; /* for another VM that is writing to the same file */
    sqlite3 *opened;
    bool done =
        (sqlite3_open_v2(path, &opened, FLAGS, NULL) == SQLITE_OK || fail_as(opened, signal)) &&
        (sqlite3_close(current->connection) == SQLITE_OK || fail_as(current->connection, signal));
    if (!done) {
        sqlite3_close(opened);
        return false;
    }
    sqlite3_busy_timeout(opened, PATIENCE_MS);
    current->connection = opened;
    return true;
}

/* Whether there is more in the text than blanks and comments. */
static bool has_statement(sqlite3 *connection, const char *text)
{
    sqlite3_stmt *statement;
    bool has = sqlite3_prepare_v2(connection, text, -1, &statement, NULL) != SQLITE_OK || statement;
    sqlite3_finalize(statement);
    return has;
}

/* Parameters are bound, never pasted into the SQL, so they need no quoting. GETSTRING's copies
 * outlast the statement. */
static bool bind(sqlite3_stmt *statement, rxinteger count, REGISTER *parameters, REGISTER signal)
{
    if (count != sqlite3_bind_parameter_count(statement))
        return fail(signal, SIGNAL_INVALID_ARGUMENTS, "give one value for each parameter");
    for (int i = 0; i < count; i++)
        if (sqlite3_bind_text(statement, i + 1, GETSTRING(parameters[i]), -1, SQLITE_STATIC))
            return fail_as(sqlite3_db_handle(statement), signal);
    return true;
}

/* The arguments are one statement, then its parameters. NULL on failure. */
static sqlite3_stmt *prepare(rxinteger count, REGISTER *arguments, REGISTER signal)
{
    if (!current->connection && !reconnect(":memory:", signal))
        return NULL;
    sqlite3_stmt *statement;
    const char *rest;
    if (sqlite3_prepare_v2(current->connection, GETSTRING(arguments[0]), -1, &statement, &rest))
        fail_as(current->connection, signal);
    else if (!statement || has_statement(current->connection, rest))
        fail(signal, SIGNAL_INVALID_ARGUMENTS, "give exactly one statement");
    else if (bind(statement, count - 1, arguments + 1, signal))
        return statement;
    sqlite3_finalize(statement);
    return NULL;
}

/* Whether there is another row. */
static bool step(sqlite3_stmt *statement, REGISTER signal)
{
    int status = sqlite3_step(statement);
    if (status != SQLITE_ROW && status != SQLITE_DONE)
        fail_as(sqlite3_db_handle(statement), signal);
    return status == SQLITE_ROW;
}

/* SQL's NULL is "". */
static const char *column_text(sqlite3_stmt *statement, int column)
{
    const char *text = (const char *)sqlite3_column_text(statement, column);
    return text ? text : "";
}

PROCEDURE(open_file)
{
    reconnect(GETSTRING(ARG0), SIGNAL);
}

/* Gives the number of rows that changed. */
PROCEDURE(execute)
{
    sqlite3_stmt *statement = prepare(NUM_ARGS, &ARG0, SIGNAL);
    if (!statement)
        return;
    sqlite3 *connection = sqlite3_db_handle(statement);
    sqlite3_int64 before = sqlite3_total_changes64(connection);
    while (step(statement, SIGNAL))
        continue;
    RETURNINT(sqlite3_total_changes64(connection) - before);
    sqlite3_finalize(statement);
}

/* Gives the first column of the first row, or "" if there is no row. */
PROCEDURE(value)
{
    sqlite3_stmt *statement = prepare(NUM_ARGS, &ARG0, SIGNAL);
    if (!statement)
        return;
    RETURNSTR(step(statement, SIGNAL) ? column_text(statement, 0) : "");
    /* A statement that writes and returns rows commits only now. */
    if (sqlite3_reset(statement) != SQLITE_OK)
        fail_as(sqlite3_db_handle(statement), SIGNAL);
    sqlite3_finalize(statement);
}

/* Calls `row` with each row's columns, until it gives 0 or signals, and gives the number of calls.
 * The method may call this plugin again, which is why the statement is not kept in the session. */
PROCEDURE(each)
{
    if (!current->can_call_back)
        RETURNSIGNAL(SIGNAL_FAILURE, "this host cannot call an object's methods")
    sqlite3_stmt *statement = prepare(NUM_ARGS - 1, &ARG1, SIGNAL);
    if (!statement)
        return;

    /* A plugin cannot make values, so it borrows children of its result. */
    SETNUMATTRS(RETURN, 2);
    REGISTER columns = GETATTR(RETURN, 0);
    REGISTER go_on = GETATTR(RETURN, 1);
    rxinteger rows = 0;
    while (step(statement, SIGNAL)) {
        for (int i = 0; i < sqlite3_column_count(statement); i++)
            PUSHSARRAY(columns, i, column_text(statement, i))
        rows++;
        if (CALLMETHOD(ARG0, "rxsig1|row|.int|columns=.string[]", 1, &columns, go_on) != 0 ||
            GETINT(go_on) == 0)
            break;
    }
    sqlite3_finalize(statement);
    SETNUMATTRS(RETURN, 0);
    RETURNINT(rows);
}

LOADFUNCS
ADDPROC(open_file, "sql.open", "b", ".void", "path=.string");
ADDPROC(execute, "sql.execute", "b", ".int", "statement=.string,...=.string");
ADDPROC(value, "sql.value", "b", ".string", "statement=.string,...=.string");
ADDPROC(each, "sql.each", "b", ".int", "reader=.object,statement=.string,...=.string");
ENDLOADFUNCS
