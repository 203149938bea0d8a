# A plugin author's project. project.sh puts a copy of the examples beside it.
cmake_minimum_required(VERSION 3.16) # with the policies of its day
project(Author C CXX)
enable_testing()

# Each finds Laneway for itself.
file(GLOB examples examples/*/CMakeLists.txt)
foreach(example IN LISTS examples)
    cmake_path(GET example PARENT_PATH folder)
    add_subdirectory(${folder} EXCLUDE_FROM_ALL)
endforeach()

find_package(Laneway REQUIRED)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)

add_dynamic_plugin_target(demo demo.cpp)
add_static_plugin_target(demo demo.cpp)
add_decl_plugin_target(demo demo.cpp)
add_rxpa_provider_package(demo)
target_link_libraries(demo m)
target_link_libraries(demo_static PRIVATE m)

add_static_plugin_target(dotted demo.cpp PROVIDER_ID 2nd-demo.unix)

# However a host links a provider, it gets it once.
add_library(lister OBJECT lister.c)
target_link_libraries(lister PRIVATE Laneway::laneway)
foreach(host plain whole static indirect)
    add_executable(${host} $<TARGET_OBJECTS:lister>)
endforeach()
target_link_libraries(plain Laneway::laneway demo_static dotted_static -Wl,--gc-sections)
target_link_libraries(whole -Wl,--whole-archive demo_static -Wl,--no-whole-archive Laneway::laneway)
target_link_libraries(static PRIVATE Laneway::laneway_static)
configure_linker_for_static_lib(static demo)
add_library(between STATIC $<TARGET_OBJECTS:lister>)
target_link_libraries(between PRIVATE demo_static Laneway::laneway)
target_link_libraries(indirect between)

set(CREXX_RXPA_PLUGIN_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/other place")
add_dynamic_plugin_target(accounts examples/money/money.c PROVIDER_ID money)
target_compile_options(accounts PRIVATE -g)
laneway_add_check(accounts NAME refuted SHARDS 2 REPORTS reports)
laneway_add_check(accounts NAME accepted ACCEPT race:amount OPTIONS --seed 2)
laneway_add_check(accounts NAME chosen ONLY money.round* TIMEOUT 60)
laneway_add_check(demo CALLS demo.calls)

cmake_language(EVAL CODE "${MISTAKE}")
