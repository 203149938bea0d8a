laneway_add_plugin(bench_plugin ID bench SOURCES plugin.c)
laneway_add_plugin(bench_refusing_plugin ID refusing SOURCES plugin.c DEFINES REFUSE)
laneway_add_helper(bench_plugin bench_refusing_plugin)

add_library(laneway_bench STATIC
    calls.c contention.c crowd.c fixture.c floor.c loads.c procedure.c shim.cc suite.c traffic.c)
target_compile_options(laneway_bench PRIVATE -fno-plt)
target_link_libraries(laneway_bench
    PUBLIC laneway_stress PRIVATE laneway benchmark::benchmark ${NSYNC_LIBRARY} ${CMAKE_DL_LIBS} m)
add_dependencies(laneway_bench bench_plugin bench_refusing_plugin)

if(LANEWAY_TESTS)
    add_subdirectory(corpus)
endif()
