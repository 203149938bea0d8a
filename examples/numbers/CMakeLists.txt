cmake_minimum_required(VERSION 3.21)
project(numbers C)

if(NOT TARGET Laneway::laneway)
    find_package(Laneway REQUIRED)
endif()

add_dynamic_plugin_target(example_numbers numbers.c PROVIDER_ID numbers)

enable_testing()
laneway_add_check(example_numbers)
