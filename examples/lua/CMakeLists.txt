laneway_add_plugin(example_lists ID lists SOURCES lists.c DIRECTORY ${PROJECT_BINARY_DIR}/examples)

add_executable(example_lua_host host.c)
target_link_libraries(example_lua_host PRIVATE lua_interpreter)
set_target_properties(example_lua_host PROPERTIES
    OUTPUT_NAME host RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
