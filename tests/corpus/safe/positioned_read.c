/* Safe: calls share a descriptor, but pread leaves its offset alone. */
#include <rxpa/crexxpa.h>

#include <sys/mman.h>
#include <unistd.h>

RXPA_PLUGIN_PROCESS_REENTRANT

static int records = -1;

static void open_records(void)
{
    records = memfd_create("records", 0);
    if (write(records, "abcdefgh", 8) != 8)
        records = -1;
}

PROCEDURE(record)
{
    char letter;
    RETURNINT(pread(records, &letter, 1, GETINT(ARG0) & 7) == 1 ? letter : -1);
}

LOADFUNCS
open_records();
ADDPROC(record, "positioned_read.record", "b", ".int", "index=.int");
ENDLOADFUNCS
