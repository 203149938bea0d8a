# Read by CTest: adds each test that `program` lists. A program that lists none is a failing test.
execute_process(COMMAND ${program} OUTPUT_VARIABLE names RESULT_VARIABLE failed)
string(REGEX MATCHALL "[^\n]+" names "${names}")
if(failed OR NOT names)
    set(names ${target}.lists_its_tests)
endif()
foreach(name IN LISTS names)
    add_test(${name} ${program} ${name})
    set_tests_properties(${name} PROPERTIES
        TIMEOUT ${timeout} LABELS ${target} SKIP_REGULAR_EXPRESSION "\\[  SKIPPED \\]")
endforeach()
