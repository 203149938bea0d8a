cmake_minimum_required(VERSION 3.21)
project(host C)

if(NOT TARGET Laneway::laneway)
    find_package(Laneway REQUIRED)
endif()

add_executable(example_host host.c)
target_link_libraries(example_host PRIVATE Laneway::laneway)
set_target_properties(example_host PROPERTIES OUTPUT_NAME host)
