/* Unsafe: copying a handle to a constant object changes a plain reference count on the heap. */
#include <rxpa/crexxpa.h>

RXPA_PLUGIN_PROCESS_REENTRANT

struct Font {
    rxinteger size;
    int references;
};

class Handle
{
  public:
    explicit Handle(Font *held) noexcept : font(held)
    {
        font->references++;
    }
    Handle(const Handle &other) : Handle(other.font)
    {
    }
    ~Handle()
    {
        if (--font->references == 0)
            delete font;
    }
    rxinteger size() const
    {
        return font->size;
    }

  private:
    Font *font;
};

static const Handle standard(new Font{12, 0});

PROCEDURE(larger)
{
    Handle font = standard;
    RETURNINT(GETINT(ARG0) > font.size());
}

LOADFUNCS
ADDPROC(larger, "reference_count.larger", "b", ".boolean", "size=.int");
ENDLOADFUNCS
