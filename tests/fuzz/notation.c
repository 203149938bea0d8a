/* A digit for the kind, a digit for the dimensions, then a value. What is read can be written and
 * read back. */
#include "stress/calls/notation.h"
#include "stress/calls/digest.h"
#include "tests/fuzz/fuzz.h"

void fuzz(lw_vm *vm, char *text, size_t length)
{
    if (length < 2)
        return;
    lw_type element = {.kind = (lw_kind)((unsigned char)text[0] % (LW_KIND_OBJECT + 1)),
                       .dimensions = (unsigned char)text[1] % 4};
    /* A string is quoted only inside an array, so the value goes round inside one. */
    lw_type type = {.kind = element.kind, .dimensions = element.dimensions + 1};
    lw_value *first = lw_value_create(vm);
    lw_value *second = lw_value_create(vm);
    problem why;
    if (!value_parse(lw_insert_child(first, 0), element, text + 2, &why)) {
        REQUIRE(why.kind == PROBLEM_ARGUMENT && why.text[0]);
        return;
    }
    char *literal = value_literal(first, type);
    REQUIRE(value_parse(second, type, literal, &why));
    char *again = value_literal(second, type);
    REQUIRE(strcmp(again, literal) == 0);
    /* The notation does not keep a NaN's payload. */
    REQUIRE(digest_value(0, first) == digest_value(0, second) || strstr(literal, "nan"));
    free(again);
    free(literal);
}
