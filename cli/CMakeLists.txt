file(GLOB command_sources CONFIGURE_DEPENDS *.c shell/*.c)
add_executable(laneway_command ${command_sources})
target_link_libraries(laneway_command
    PRIVATE laneway laneway_stress laneway_check laneway_bench PkgConfig::JANSSON
            PkgConfig::LIBXML2 ${CMAKE_DL_LIBS} m)
add_dependencies(laneway_command laneway_editing laneway_lister)
set_target_properties(laneway_command PROPERTIES OUTPUT_NAME laneway EXPORT_NAME command)
add_executable(Laneway::command ALIAS laneway_command)

# The command takes only the header: see shell/libedit.h.
add_library(laneway_editing MODULE shell/module/editing.c)
target_link_libraries(laneway_editing PRIVATE PkgConfig::LIBEDIT)
target_include_directories(laneway_command SYSTEM PRIVATE
    $<TARGET_PROPERTY:PkgConfig::LIBEDIT,INTERFACE_INCLUDE_DIRECTORIES>)
set_target_properties(laneway_editing PROPERTIES OUTPUT_NAME editing PREFIX "")
laneway_add_helper(laneway_editing)

# Writing these runs the command.
if(NOT LANEWAY_SANITIZE AND (CMAKE_CROSSCOMPILING_EMULATOR OR NOT CMAKE_CROSSCOMPILING))
    add_subdirectory(manual)
endif()
