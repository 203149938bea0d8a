foreach(plugin slug numbers tickets money)
    laneway_add_plugin(example_${plugin} ID ${plugin} SOURCES ${plugin}.c)
endforeach()
# So that laneway check can name source lines, in any kind of build.
target_compile_options(example_money PRIVATE -g)

add_executable(example_host host.c)
target_link_libraries(example_host PRIVATE Laneway::laneway)
set_target_properties(example_host PROPERTIES
    OUTPUT_NAME host RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
