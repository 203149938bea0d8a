laneway_add_plugin(plugin_big_tls ID big_tls SOURCES plugins/big_tls.c)
laneway_add_plugin(plugin_embedder ID embedder SOURCES plugins/embedder.c)
target_link_libraries(plugin_embedder PRIVATE laneway_static)
target_link_options(plugin_embedder PRIVATE LINKER:--exclude-libs,ALL)

file(GLOB sources CONFIGURE_DEPENDS *.c)
if(CMAKE_CXX_COMPILER_LOADED)
    list(APPEND sources exceptions.cc)
else()
    list(FILTER sources EXCLUDE REGEX throwing.c$)
endif()
laneway_add_tests(hazard_tests SOURCES ${sources} LIBRARIES test_fixture
                  DEFINES HAZARD_PLUGINS="${CMAKE_CURRENT_BINARY_DIR}"
                  DEPENDS plugin_big_tls plugin_embedder)
