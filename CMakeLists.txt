cmake_minimum_required(VERSION 3.21)

file(STRINGS include/laneway/api.h version REGEX "define LW_VERSION ")
string(REGEX MATCH "[0-9.]+" version "${version}")
project(Laneway VERSION ${version} LANGUAGES C
        DESCRIPTION "Runs native plugins under the concurrency policy that each needs")

option(LANEWAY_COMMAND "Build the laneway command and the examples" ${PROJECT_IS_TOP_LEVEL})
option(LANEWAY_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
set(lua_by_default OFF)
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_TOOLCHAIN_FILE)
    find_package(Lua 5.4 EXACT QUIET)
    set(lua_by_default ${LUA_FOUND})
endif()
option(LANEWAY_LUA "Build the Lua 5.4 module" ${lua_by_default})
option(LANEWAY_WERROR "Treat warnings as errors" OFF)
set(LANEWAY_SANITIZE "" CACHE STRING "Sanitizers for everything built, as for -fsanitize=")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

include(GNUInstallDirs)
include(cmake/Flags.cmake)
include(cmake/Plugin.cmake)
include(cmake/Library.cmake)

if(LANEWAY_LUA)
    find_package(Lua 5.4 EXACT REQUIRED)
    add_subdirectory(bindings/lua)
endif()

if(LANEWAY_COMMAND)
    enable_language(CXX)
    add_subdirectory(examples)
    add_subdirectory(stress)
    add_subdirectory(bench)
    add_subdirectory(cli)
endif()

if(LANEWAY_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
