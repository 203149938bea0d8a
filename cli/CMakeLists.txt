find_package(PkgConfig REQUIRED)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson)
pkg_check_modules(LIBXML2 REQUIRED IMPORTED_TARGET GLOBAL libxml-2.0)

file(GLOB command_sources CONFIGURE_DEPENDS *.c)
add_executable(laneway_command ${command_sources})
target_link_libraries(laneway_command
    PRIVATE laneway laneway_stress laneway_check PkgConfig::JANSSON PkgConfig::LIBXML2 m)
add_dependencies(laneway_command laneway_lister)
if(TARGET laneway_bench)
    target_link_libraries(laneway_command PRIVATE laneway_bench)
endif()

file(RELATIVE_PATH to_libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(laneway_command PROPERTIES
    OUTPUT_NAME laneway INSTALL_RPATH "$ORIGIN/${to_libraries}")
install(TARGETS laneway_command)
