laneway_add_plugin(plugin_own ID own SOURCES plugins/own.c)
target_link_options(plugin_own PRIVATE LINKER:-soname,libown.so.1)
laneway_add_plugin(plugin_importer ID importer SOURCES plugins/own.c DEFINES IMPORTS)
laneway_add_plugin(plugin_lasting ID lasting SOURCES plugins/own.c)
target_link_options(plugin_lasting PRIVATE LINKER:-z,nodelete)

# The sanitizers take milliseconds over each mapping.
if(LANEWAY_SANITIZE)
    set(many_vms 100)
else()
    set(many_vms 1000)
endif()
laneway_add_tests(isolation_tests SOURCES lanes.c private.c unmapping.c LIBRARIES test_fixture
                  DEFINES ISOLATION_PLUGINS="${CMAKE_CURRENT_BINARY_DIR}"
                          HAZARD_PLUGINS="$<TARGET_FILE_DIR:plugin_big_tls>"
                          MANY_VMS=${many_vms} HAVE_FFI=$<BOOL:${LANEWAY_FFI}>
                  DEPENDS plugin_own plugin_importer plugin_lasting plugin_big_tls)
if(CMAKE_CXX_COMPILER_LOADED)
    laneway_add_plugin(plugin_unique ID unique SOURCES plugins/unique.cc)
    # A C program has no runtime for these two checks.
    target_compile_options(plugin_unique PRIVATE $<$<CXX_COMPILER_ID:Clang>:-fno-sanitize=function,vptr>)
    add_dependencies(isolation_tests plugin_unique)
    target_compile_definitions(isolation_tests PRIVATE HAVE_UNIQUE)
    # The sanitizers cannot throw through a C++ runtime that was loaded after them.
    if(NOT LANEWAY_SANITIZE)
        target_compile_definitions(isolation_tests PRIVATE CAN_THROW)
    endif()
endif()
