// A C++ plugin, with what makes the loader keep or share a part of one.
#include <rxpa/crexxpa.h>

#include <cstring>
#include <sstream>

#define EXPORTED __attribute__((visibility("default")))

// g++ makes the static of an inline function unique in the process, whatever loads it.
EXPORTED inline rxinteger &counter()
{
    static rxinteger count;
    return count;
}

PROCEDURE(next)
{
    // This defines functions that libstdc++ has too, and would take from here.
    std::ostringstream line;
    line << std::string(line.str().c_str()) << std::endl; // NOLINT(readability-redundant-*)
    RETURNINT(++counter());
}

struct complaint : std::exception {
    const char *what() const noexcept override
    {
        return "a complaint";
    }
};

PROCEDURE(complain)
{
    throw complaint();
}

// What a C++ host does, for tests that are in C.
extern "C" EXPORTED bool catch_complaint(void (*attempt)(void *), void (*handle)(void *),
                                         void *data);
bool catch_complaint(void (*attempt)(void *), void (*handle)(void *), void *data)
{
    try {
        attempt(data);
    } catch (const std::exception &caught) {
        handle(data);
        return std::strcmp(caught.what(), "a complaint") == 0;
    }
    return false;
}

LOADFUNCS
ADDPROC(next, "unique.next", "b", ".int", "");
ADDPROC(complain, "unique.complain", "b", ".int", "");
ENDLOADFUNCS
