/* Unsafe: errors unwind through one static jmp_buf, which may by then be another thread's. */
#include <rxpa/crexxpa.h>

#include <setjmp.h>

RXPA_PLUGIN_PROCESS_REENTRANT

static jmp_buf on_error;

static rxinteger digit(char character)
{
    if (character < '0' || character > '9')
        longjmp(on_error, 1);
    return character - '0';
}

PROCEDURE(first_digit)
{
    if (setjmp(on_error))
        RETURNINT(-1);
    else
        RETURNINT(digit(GETSTRING(ARG0)[0]));
}

LOADFUNCS
ADDPROC(first_digit, "jump_buffer.first_digit", "b", ".int", "text=.string");
ENDLOADFUNCS
