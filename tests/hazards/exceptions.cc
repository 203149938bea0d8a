#include "tests/hazards/exceptions.h"

struct vm_error {
};

void throw_exception(void)
{
    throw vm_error();
}

bool catch_exception(void (*function)(void))
{
    try {
        function();
    } catch (const vm_error &) {
        return true;
    }
    return false;
}
