# What to build. Inside another project, or without the command, the default is the library alone.

include(CMakeDependentOption)

option(LANEWAY_COMMAND "Build the laneway command" ${PROJECT_IS_TOP_LEVEL})
set(everything OFF)
if(PROJECT_IS_TOP_LEVEL AND LANEWAY_COMMAND)
    set(everything ON)
endif()

option(LANEWAY_TESTS "Build the tests" ${everything})
# The command's tests run the examples.
cmake_dependent_option(LANEWAY_EXAMPLES "Build the examples" ${everything}
                       "NOT LANEWAY_TESTS" ${LANEWAY_COMMAND})
option(LANEWAY_INSTALL "Add Laneway's files to the installation" ${PROJECT_IS_TOP_LEVEL})
option(LANEWAY_WERROR "Treat warnings as errors" OFF)
set(LANEWAY_SANITIZE "" CACHE STRING "Sanitizers for everything built, as for -fsanitize=")

# These two are on by default where their libraries are found.
find_path(LANEWAY_FFI_INCLUDE_DIR ffi.h)
find_library(LANEWAY_FFI_LIBRARY ffi)
mark_as_advanced(LANEWAY_FFI_INCLUDE_DIR LANEWAY_FFI_LIBRARY)
set(ffi_found OFF)
if(LANEWAY_FFI_INCLUDE_DIR AND LANEWAY_FFI_LIBRARY)
    set(ffi_found ON)
endif()
cmake_dependent_option(LANEWAY_FFI "Call plain C libraries, through libffi" ${ffi_found}
                       "NOT LANEWAY_COMMAND" ON)

set(LUA_FOUND OFF) # an enclosing project may have found a Lua of its own
if(everything OR LANEWAY_LUA)
    find_package(Lua 5.4 EXACT QUIET)
endif()
option(LANEWAY_LUA "Build the Lua 5.4 module" ${LUA_FOUND})

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
