foreach(plugin slug numbers tickets)
    laneway_add_plugin(example_${plugin} ID ${plugin} SOURCES ${plugin}.c)
endforeach()

add_executable(example_host host.c)
target_link_libraries(example_host PRIVATE Laneway::laneway)
set_target_properties(example_host PROPERTIES
    OUTPUT_NAME host RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
