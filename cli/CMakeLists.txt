file(GLOB command_sources CONFIGURE_DEPENDS *.c shell/*.c)
add_executable(laneway_command ${command_sources})
target_link_libraries(laneway_command
    PRIVATE laneway laneway_stress laneway_check laneway_bench PkgConfig::JANSSON
            PkgConfig::LIBEDIT PkgConfig::LIBXML2 m)
add_dependencies(laneway_command laneway_lister)
set_target_properties(laneway_command PROPERTIES OUTPUT_NAME laneway EXPORT_NAME command)
add_executable(Laneway::command ALIAS laneway_command)

# Writing these runs the command.
if(NOT LANEWAY_SANITIZE AND (CMAKE_CROSSCOMPILING_EMULATOR OR NOT CMAKE_CROSSCOMPILING))
    add_subdirectory(manual)
endif()
