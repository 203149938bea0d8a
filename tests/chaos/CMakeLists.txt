add_executable(chaos actor.c machine.c main.c witness.c)
target_link_libraries(chaos PRIVATE laneway)
target_compile_definitions(chaos PRIVATE PLUGIN_DIRECTORY="${CMAKE_CURRENT_BINARY_DIR}")
set_target_properties(chaos PROPERTIES
    ENABLE_EXPORTS ON RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

foreach(id PLAIN LEFT RIGHT PASSING DOOMED)
    laneway_add_plugin(chaos_${id} ID ${id} SOURCES plugin.c)
    add_dependencies(chaos chaos_${id})
endforeach()
set_property(TARGET chaos_LEFT chaos_RIGHT chaos_DOOMED APPEND PROPERTY COMPILE_DEFINITIONS WITH_SESSIONS)

set(calls 10000000)
if(LANEWAY_SANITIZE OR CMAKE_CROSSCOMPILING)
    set(calls 600000)
endif()

function(add_chaos_test name environment)
    add_test(NAME chaos.${name} COMMAND chaos --calls ${calls} ${ARGN})
    set_tests_properties(chaos.${name} PROPERTIES
        TIMEOUT 180 LABELS chaos_tests ENVIRONMENT "LANEWAY_POLICY=;${environment}")
endfunction()

add_chaos_test(with_64_threads "" --seed 1)
add_chaos_test(with_3_threads "" --seed 2 --threads 3 --vms 12)
add_chaos_test(with_no_membarrier LANEWAY_MEMBARRIER=0 --seed 3)
