/* Unsafe: a template's static member, which looks like part of each object, is shared by them all.
 */
#include <rxpa/crexxpa.h>

RXPA_PLUGIN_PROCESS_REENTRANT

template <typename Number> class Accumulator
{
  public:
    Accumulator()
    {
        total = 0;
    }
    void add(Number number)
    {
        total += number;
    }
    Number sum() const
    {
        return total;
    }

  private:
    static Number total;
};

template <typename Number> Number Accumulator<Number>::total;

PROCEDURE(add)
{
    Accumulator<double> both;
    both.add(GETFLOAT(ARG0));
    both.add(GETFLOAT(ARG1));
    RETURNFLOAT(both.sum());
}

LOADFUNCS
ADDPROC(add, "class_member.add", "b", ".float", "a=.float,b=.float");
ENDLOADFUNCS
