# Finds what the chosen parts need, and names all that is missing in one message.

set(missing_packages)
set(missing_by_part)
set(switches)

# Notes that the Debian package is missing, unless the variable named by `found` is true.
macro(laneway_need found package)
    if(NOT ${found})
        list(APPEND missing ${package})
    endif()
endmacro()

# The same for a pkg-config module, which becomes the target PkgConfig::${name}.
macro(laneway_need_module name module package)
    find_package(PkgConfig QUIET)
    laneway_need(PKG_CONFIG_FOUND pkg-config)
    pkg_check_modules(${name} QUIET IMPORTED_TARGET ${module})
    laneway_need(${name}_FOUND ${package})
endmacro()

# Ends a part's needs. `switch` is the option that builds without it.
macro(laneway_end_needs part switch)
    if(missing)
        list(REMOVE_DUPLICATES missing)
        list(APPEND missing_packages ${missing})
        list(APPEND switches -D${switch}=OFF)
        list(JOIN missing " " missing)
        string(APPEND missing_by_part "  for ${part}: ${missing}\n")
    endif()
    set(missing "")
endmacro()

set(missing "")
find_package(Threads REQUIRED)

if(LANEWAY_COMMAND)
    include(CheckLanguage)
    check_language(CXX)
    laneway_need(CMAKE_CXX_COMPILER g++)
    if(CMAKE_CXX_COMPILER)
        enable_language(CXX)
    else()
        unset(CMAKE_CXX_COMPILER CACHE) # so that the next run looks again
    endif()

    laneway_need_module(JANSSON jansson libjansson-dev)
    laneway_need_module(LIBDW libdw libdw-dev)
    laneway_need_module(LIBEDIT libedit libedit-dev)
    laneway_need_module(LIBELF libelf libelf-dev)
    laneway_need_module(LIBXML2 libxml-2.0 libxml2-dev)
    laneway_need_module(SECCOMP libseccomp libseccomp-dev)
    find_package(benchmark QUIET)
    laneway_need(benchmark_FOUND libbenchmark-dev)
    find_package(Zydis 4 QUIET NAMES zydis)
    laneway_need(Zydis_FOUND libzydis-dev)
    find_library(NSYNC_LIBRARY nsync)
    laneway_need(NSYNC_LIBRARY libnsync-dev)
    laneway_need(ffi_found libffi-dev)
    laneway_end_needs("the command" LANEWAY_COMMAND)
elseif(LANEWAY_FFI)
    laneway_need(ffi_found libffi-dev)
    laneway_end_needs("calls to plain C libraries" LANEWAY_FFI)
endif()

if(LANEWAY_LUA)
    laneway_need(LUA_FOUND liblua5.4-dev)
    laneway_end_needs("the Lua module" LANEWAY_LUA)
endif()

if(LANEWAY_TESTS)
    laneway_need_module(cmocka cmocka libcmocka-dev)
    laneway_end_needs("the tests" LANEWAY_TESTS)
endif()

if(LANEWAY_EXAMPLES)
    find_package(SQLite3 3.37 QUIET)
    laneway_need(SQLite3_FOUND libsqlite3-dev)
    if(missing AND LANEWAY_TESTS)
        list(APPEND switches -DLANEWAY_TESTS=OFF)
    endif()
    laneway_end_needs("the examples" LANEWAY_EXAMPLES)
endif()

if(missing_packages)
    foreach(list missing_packages switches)
        list(REMOVE_DUPLICATES ${list})
        list(JOIN ${list} " " ${list})
    endforeach()
    message(FATAL_ERROR
        "Laneway needs packages that were not found. By their Debian names:\n"
        "${missing_by_part}"
        "Install them:\n"
        "  sudo apt-get install ${missing_packages}\n"
        "or do without those parts, by running cmake again with:\n"
        "  ${switches}\n")
endif()
