/* Safe: the language constructs a local static once, and it is then only read. */
#include <rxpa/crexxpa.h>

RXPA_PLUGIN_PROCESS_REENTRANT

class Factorials
{
  public:
    Factorials()
    {
        for (rxinteger i = 1; i < 16; i++)
            table[i] = table[i - 1] * i;
    }
    rxinteger of(rxinteger number) const
    {
        return table[number & 15];
    }

  private:
    rxinteger table[16] = {1};
};

PROCEDURE(factorial)
{
    static const Factorials factorials;
    RETURNINT(factorials.of(GETINT(ARG0)));
}

LOADFUNCS
ADDPROC(factorial, "magic_static.factorial", "b", ".int", "number=.int");
ENDLOADFUNCS
