cmake_minimum_required(VERSION 3.21)
project(dice C)

if(NOT TARGET Laneway::laneway)
    find_package(Laneway REQUIRED)
endif()

add_dynamic_plugin_target(example_dice dice.c PROVIDER_ID dice)

enable_testing()
laneway_add_check(example_dice)
