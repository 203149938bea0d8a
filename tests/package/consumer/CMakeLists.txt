cmake_minimum_required(VERSION 3.21)
project(Consumer LANGUAGES C)

find_package(Laneway REQUIRED)

add_executable(cmake_shared main.c)
target_link_libraries(cmake_shared PRIVATE Laneway::laneway)

add_executable(cmake_static main.c)
target_link_libraries(cmake_static PRIVATE Laneway::laneway_static)
