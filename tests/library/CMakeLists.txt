file(GLOB sources CONFIGURE_DEPENDS *.c)
laneway_add_tests(library_tests SOURCES ${sources} LIBRARIES test_fixture
                  DEFINES SANITIZERS="${LANEWAY_SANITIZE}")
add_custom_command(TARGET library_tests POST_BUILD
    COMMAND ${CMAKE_COMMAND} -E make_directory providers
    COMMAND ${CMAKE_COMMAND} -E create_symlink $<TARGET_FILE:plugin_shapes> providers/shapes.rxplugin)
