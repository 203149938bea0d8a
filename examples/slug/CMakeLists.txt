cmake_minimum_required(VERSION 3.21)
project(slug C)

if(NOT TARGET Laneway::laneway)
    find_package(Laneway REQUIRED)
endif()

add_dynamic_plugin_target(example_slug slug.c PROVIDER_ID slug)

enable_testing()
laneway_add_check(example_slug)
