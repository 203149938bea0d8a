set(here ${CMAKE_CURRENT_BINARY_DIR})
laneway_add_plugin(lua_probe ID probe SOURCES probe.c)
laneway_add_lua_module(lua_counter counter ${here} counter.c)
# Its imports are read-only once it is loaded; those of `lazy` are not bound until they are called.
target_link_options(lua_counter PRIVATE LINKER:-z,now LINKER:-z,relro)
laneway_add_lua_module(lua_lazy lazy ${here} counter.c)
target_compile_options(lua_lazy PRIVATE -fplt)
target_link_options(lua_lazy PRIVATE LINKER:-z,lazy)

string(REGEX MATCH thread races_are_fatal "${LANEWAY_SANITIZE}")
laneway_add_tests(lua_tests SOURCES scripts.c host.c
    LIBRARIES lua_interpreter Laneway::laneway
    DEFINES SOURCE_DIRECTORY="${PROJECT_SOURCE_DIR}" BUILD_DIRECTORY="${PROJECT_BINARY_DIR}"
            WITH_FFI=$<BOOL:${LANEWAY_FFI}>
            RACES_ARE_FATAL=$<BOOL:${races_are_fatal}>
    DEPENDS laneway_lua lua_probe lua_counter lua_lazy plugin_shapes example_lists example_numbers example_slug
            example_tickets example_lua_host)

add_test(NAME lua_example.numbers_each_title_once COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/example.sh
    $<TARGET_FILE:example_lua_host> ${PROJECT_SOURCE_DIR}/examples/lua/slugs.lua
    $<TARGET_FILE_DIR:laneway_lua> WORKING_DIRECTORY ${PROJECT_BINARY_DIR}/examples)
set_tests_properties(lua_example.numbers_each_title_once PROPERTIES TIMEOUT 60 LABELS lua_tests)

if(NOT LANEWAY_SANITIZE)
    add_test(NAME lua_package.works_where_it_is_moved COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install.sh
        ${CMAKE_COMMAND} ${PROJECT_BINARY_DIR} $<TARGET_FILE:example_numbers>)
    set_tests_properties(lua_package.works_where_it_is_moved PROPERTIES TIMEOUT 60 LABELS lua_tests)
endif()
