function(add_model_test name expected)
    add_test(NAME model.${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check.sh ${name} ${expected} ${ARGN})
    set_tests_properties(model.${name} PROPERTIES
        TIMEOUT 180 LABELS model_tests SKIP_RETURN_CODE 77 ENVIRONMENT CC=${CMAKE_C_COMPILER})
endfunction()

set(two THREADS=2 BUFFER=4)
set(three THREADS=3 BUFFER=1)

add_model_test(two_threads_keep_exclusion_and_lose_no_wake_up "errors: 0" ${two})
add_model_test(three_threads_keep_exclusion_and_lose_no_wake_up "errors: 0" ${three})
add_model_test(every_wait_ends "errors: 0" ${two} PROGRESS)

add_model_test(exclusion_is_lost_without_the_barrier
    "assertion violated (occupants==1)" ${two} FORCES_BARRIER=0)
add_model_test(a_revoker_that_is_not_woken_sleeps_for_ever
    "pan:1: invalid end state" ${two} WAKES_REVOKER=0)
add_model_test(a_waiter_starves_without_promises
    "pan:1: acceptance cycle" ${two} PROGRESS KEEPS_PROMISES=0)
