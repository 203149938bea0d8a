# A user's project. It takes Laneway from LANEWAY_URL if that is set, and otherwise finds it.
cmake_minimum_required(VERSION 3.21)
project(Consumer LANGUAGES C)

if(LANEWAY_URL)
    # What a VM's project may have set for itself.
    set(LUA_FOUND ON)
    set(CMAKE_UNITY_BUILD ON)
    file(WRITE ${PROJECT_BINARY_DIR}/runtime/vm.h "#error this is not Laneway's\n")
    include_directories(${PROJECT_BINARY_DIR})

    include(FetchContent)
    FetchContent_Declare(laneway GIT_REPOSITORY ${LANEWAY_URL} GIT_TAG main)
    FetchContent_MakeAvailable(laneway)

    get_directory_property(targets DIRECTORY ${laneway_SOURCE_DIR} BUILDSYSTEM_TARGETS)
    get_directory_property(folders DIRECTORY ${laneway_SOURCE_DIR} SUBDIRECTORIES)
    file(WRITE ${PROJECT_BINARY_DIR}/laneway_targets "${targets}${folders}")
else()
    find_package(Laneway 0.1 REQUIRED)
endif()

enable_testing()
add_dynamic_plugin_target(numbers numbers.c)

add_executable(cmake_shared main.c)
target_link_libraries(cmake_shared PRIVATE Laneway::laneway)
add_executable(cmake_static main.c)
target_link_libraries(cmake_static PRIVATE Laneway::laneway_static)
set_target_properties(cmake_shared PROPERTIES EXPORT_COMPILE_COMMANDS ON)
install(TARGETS cmake_static DESTINATION bin)

foreach(host cmake_shared cmake_static)
    add_test(NAME ${host} COMMAND ${host} $<TARGET_FILE:numbers>)
    set_tests_properties(${host} PROPERTIES PASS_REGULAR_EXPRESSION "^42\n$")
endforeach()
if(NOT LANEWAY_URL OR LANEWAY_COMMAND)
    laneway_add_check(numbers)
endif()
