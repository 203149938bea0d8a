cmake_minimum_required(VERSION 3.21)
project(running C)

if(NOT TARGET Laneway::laneway)
    find_package(Laneway REQUIRED)
endif()

add_dynamic_plugin_target(example_running running.c PROVIDER_ID running)

enable_testing()
laneway_add_check(example_running)
