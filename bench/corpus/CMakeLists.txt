# What compare.sh runs.

add_executable(corpus_calls calls.c)
target_link_libraries(corpus_calls PRIVATE laneway_generator)
add_executable(corpus_threads threads.c)
target_link_libraries(corpus_threads PRIVATE laneway_calls Threads::Threads)
# ThreadSanitizer knows the C++ runtime's synchronisation only in a program linked as C++.
set_target_properties(corpus_threads PROPERTIES LINKER_LANGUAGE CXX)
set_target_properties(corpus_calls corpus_threads PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_custom_target(corpus_wide)
foreach(count 1 50 500 5000)
    laneway_add_plugin(wide${count} SOURCES wide.c DEFINES PROCEDURES=${count})
    set_target_properties(wide${count} PROPERTIES EXCLUDE_FROM_ALL ON)
    add_dependencies(corpus_wide wide${count})
endforeach()
# clang-tidy would otherwise read the source once for each.
set_target_properties(wide1 wide50 wide5000 PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
