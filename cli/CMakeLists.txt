file(GLOB command_sources CONFIGURE_DEPENDS
     *.c bench/*.c check/*.c print/*.c reports/*.c shell/*.c stress/*.c)
add_library(laneway_subcommands MODULE ${command_sources})
target_link_libraries(laneway_subcommands
    PRIVATE laneway laneway_stress laneway_check laneway_bench PkgConfig::JANSSON
            PkgConfig::LIBEDIT PkgConfig::LIBXML2 ${CMAKE_DL_LIBS} m)
set_target_properties(laneway_subcommands PROPERTIES OUTPUT_NAME command PREFIX "")
laneway_add_helper(laneway_subcommands)

add_executable(laneway_command launcher/launcher.c ../stress/catalogue/installed.c
                               ../stress/sandbox/interposers.c)
target_compile_definitions(laneway_command PRIVATE HELPER_DIRECTORY="${helper_directory}")
target_link_libraries(laneway_command PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(laneway_command laneway_subcommands laneway_lister)
set_target_properties(laneway_command PROPERTIES OUTPUT_NAME laneway EXPORT_NAME command)
target_link_options(laneway_command PRIVATE LINKER:--export-dynamic)
add_executable(Laneway::command ALIAS laneway_command)
# A sanitizer's C++ support must be in the program.
if(LANEWAY_SANITIZE)
    set_target_properties(laneway_command PROPERTIES LINKER_LANGUAGE CXX)
endif()

# Writing these runs the command.
if(NOT LANEWAY_SANITIZE AND (CMAKE_CROSSCOMPILING_EMULATOR OR NOT CMAKE_CROSSCOMPILING))
    add_subdirectory(manual)
endif()
