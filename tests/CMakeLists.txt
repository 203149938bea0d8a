find_package(PkgConfig REQUIRED)
pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)

file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/scratch)
add_library(test_runner OBJECT runner.c)
target_compile_definitions(test_runner PRIVATE SCRATCH_DIRECTORY="${CMAKE_CURRENT_BINARY_DIR}/scratch")
target_link_libraries(test_runner PUBLIC PkgConfig::cmocka Threads::Threads)

# laneway_add_tests(TARGET SOURCES ... [LIBRARIES ...] [DEFINES ...] [DEPENDS ...] [TIMEOUT seconds])
#
# Builds a program from files of TEST()s (see runner.h) and gives each test to CTest, labelled
# TARGET. DEPENDS names the targets that the tests load or run. The time limit defaults to 60 s.
function(laneway_add_tests target)
    cmake_parse_arguments(PARSE_ARGV 1 tests "" TIMEOUT "SOURCES;LIBRARIES;DEFINES;DEPENDS")
    if(NOT tests_TIMEOUT)
        set(tests_TIMEOUT 60)
    endif()
    add_executable(${target} ${tests_SOURCES})
    target_link_libraries(${target} PRIVATE test_runner ${tests_LIBRARIES})
    target_compile_definitions(${target} PRIVATE ${tests_DEFINES})
    set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    if(tests_DEPENDS)
        add_dependencies(${target} ${tests_DEPENDS})
    endif()

    set(script ${CMAKE_CURRENT_BINARY_DIR}/${target}.cmake)
    file(GENERATE OUTPUT ${script} CONTENT "
        set(target ${target})
        set(program [[$<TARGET_FILE:${target}>]])
        set(timeout ${tests_TIMEOUT})
        include([[${CMAKE_CURRENT_FUNCTION_LIST_DIR}/Discover.cmake]])\n")
    set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES ${script})
endfunction()

add_subdirectory(plugins)
add_subdirectory(fixture)
add_subdirectory(library)
# These replace the allocator or link from outside the build, which sanitizers do not allow.
if(NOT LANEWAY_SANITIZE)
    add_subdirectory(resources)
    add_subdirectory(package)
endif()
add_subdirectory(lane)
if(LANEWAY_COMMAND)
    add_subdirectory(command)
    add_subdirectory(corpus)
endif()
