cmake_minimum_required(VERSION 3.21)
project(sql C)

if(NOT TARGET Laneway::laneway)
    find_package(Laneway REQUIRED)
endif()
find_package(SQLite3 3.37 REQUIRED)

add_dynamic_plugin_target(example_sql sql.c PROVIDER_ID sql)
target_link_libraries(example_sql PRIVATE SQLite::SQLite3)

enable_testing()
laneway_add_check(example_sql CALLS sql.calls)
