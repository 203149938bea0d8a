cmake_minimum_required(VERSION 3.21)
project(money C)

if(NOT TARGET Laneway::laneway)
    find_package(Laneway REQUIRED)
endif()

add_dynamic_plugin_target(example_money money.c PROVIDER_ID money)
# So that laneway check can name source lines, in any kind of build.
target_compile_options(example_money PRIVATE -g)

enable_testing()
laneway_add_check(example_money)
# The claim is false on purpose. Without this line, the test fails as a plugin's should.
set_tests_properties(example_money.check PROPERTIES PASS_REGULAR_EXPRESSION "1 of 2 claims refuted")
