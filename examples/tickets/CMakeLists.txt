cmake_minimum_required(VERSION 3.21)
project(tickets C)

if(NOT TARGET Laneway::laneway)
    find_package(Laneway REQUIRED)
endif()

add_dynamic_plugin_target(example_tickets tickets.c PROVIDER_ID tickets)

enable_testing()
laneway_add_check(example_tickets)
