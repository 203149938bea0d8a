laneway_add_plugin(bench_plugin ID bench SOURCES programs/plugin.c)
laneway_add_plugin(bench_refusing_plugin ID refusing SOURCES programs/plugin.c DEFINES REFUSE)
laneway_add_plugin(bench_growth_plugin ID growth SOURCES programs/growth_plugin.c)
add_executable(bench-shared programs/linked.c)
add_executable(bench-static programs/linked.c)
target_link_libraries(bench-shared PRIVATE laneway)
target_link_libraries(bench-static PRIVATE laneway_static)
target_compile_options(bench-shared PRIVATE -fno-plt)
set(helpers bench_plugin bench_refusing_plugin bench_growth_plugin bench-shared bench-static)
laneway_add_helper(${helpers})

file(GLOB bench_sources CONFIGURE_DEPENDS *.c *.cc procedure/*.c suites/*.c)
add_library(laneway_bench STATIC ${bench_sources})
target_compile_features(laneway_bench PRIVATE cxx_std_17)
target_compile_options(laneway_bench PRIVATE -fno-plt)
target_link_libraries(laneway_bench
    PUBLIC laneway_stress laneway_dependencies
    PRIVATE laneway benchmark::benchmark ${NSYNC_LIBRARY} m)
add_dependencies(laneway_bench ${helpers})

if(LANEWAY_TESTS)
    add_subdirectory(corpus)
endif()
