cmake_minimum_required(VERSION 3.21)

file(STRINGS include/laneway/api.h version REGEX "define LW_VERSION ")
string(REGEX MATCH "[0-9.]+" version "${version}")
project(Laneway VERSION ${version} LANGUAGES C
        DESCRIPTION "Runs native plugins under the concurrency policy that each needs")

include(cmake/Options.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Flags.cmake)
include(cmake/Layout.cmake)
include(cmake/Plugin.cmake)
include(cmake/OwnPlugins.cmake)
include(cmake/Library.cmake)

if(LANEWAY_LUA)
    add_subdirectory(bindings/lua)
endif()

if(LANEWAY_COMMAND)
    add_subdirectory(stress)
    add_subdirectory(bench)
    add_subdirectory(cli)
endif()

if(LANEWAY_EXAMPLES)
    add_subdirectory(examples)
endif()

if(LANEWAY_INSTALL)
    include(cmake/Install.cmake)
endif()
if(LANEWAY_INSTALL AND PROJECT_IS_TOP_LEVEL)
    include(cmake/Package.cmake)
endif()

if(LANEWAY_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
