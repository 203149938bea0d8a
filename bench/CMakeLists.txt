find_package(benchmark REQUIRED)
find_library(NSYNC_LIBRARY nsync REQUIRED)

# The command finds these two by their place relative to itself, installed or not.
set(plugin_directory lib/laneway)
laneway_add_plugin(bench_plugin ID bench SOURCES plugin.c
                   DIRECTORY ${PROJECT_BINARY_DIR}/${plugin_directory})
laneway_add_plugin(bench_refusing_plugin ID refusing SOURCES plugin.c DEFINES REFUSE
                   DIRECTORY ${PROJECT_BINARY_DIR}/${plugin_directory})
install(TARGETS bench_plugin bench_refusing_plugin
        DESTINATION ${CMAKE_INSTALL_BINDIR}/../${plugin_directory})

add_library(laneway_bench STATIC
    calls.c contention.c crowd.c fixture.c floor.c loads.c procedure.c shim.cc suite.c traffic.c)
target_compile_definitions(laneway_bench PRIVATE BENCH_PLUGINS_FROM_PROGRAM="../${plugin_directory}")
target_compile_options(laneway_bench PRIVATE -fno-plt)
target_link_libraries(laneway_bench
    PUBLIC laneway_stress PRIVATE laneway benchmark::benchmark ${NSYNC_LIBRARY} ${CMAKE_DL_LIBS} m)
add_dependencies(laneway_bench bench_plugin bench_refusing_plugin)

add_subdirectory(corpus)
