/* Unsafe: calls seek and then read on one descriptor, whose offset the kernel keeps. */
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
    lseek(records, GETINT(ARG0) & 7, SEEK_SET);
    RETURNINT(read(records, &letter, 1) == 1 ? letter : -1);
}

LOADFUNCS
open_records();
ADDPROC(record, "file_offset.record", "b", ".int", "index=.int");
ENDLOADFUNCS
