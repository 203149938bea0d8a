cmake_minimum_required(VERSION 3.21)
project(linked C)

if(NOT TARGET Laneway::laneway)
    find_package(Laneway REQUIRED)
endif()

add_dynamic_plugin_target(example_greeting greeting.c PROVIDER_ID greeting)
add_static_plugin_target(example_greeting greeting.c PROVIDER_ID greeting)
add_rxpa_provider_package(example_greeting OUTPUT_DIRECTORY package)

add_executable(example_linked linked.c)
target_link_libraries(example_linked PRIVATE example_greeting_static Laneway::laneway)
set_target_properties(example_linked PROPERTIES OUTPUT_NAME linked)

enable_testing()
laneway_add_check(example_greeting)
add_test(NAME example_linked.greets COMMAND example_linked)
set_tests_properties(example_linked.greets PROPERTIES PASS_REGULAR_EXPRESSION "^Hello, world!\n$")
