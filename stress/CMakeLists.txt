add_library(laneway_calls STATIC
    calls/call.c calls/declarations.c calls/handover.c calls/lines.c calls/literal.c calls/object.c
    calls/parse.c calls/problem.c calls/scope.c calls/script.c calls/script_file.c calls/slots.c
    calls/text.c calls/text_file.c calls/words.c)
target_link_libraries(laneway_calls PUBLIC laneway PRIVATE m)

file(GLOB sandbox_sources CONFIGURE_DEPENDS sandbox/*.c)
add_library(laneway_sandbox STATIC ${sandbox_sources})
target_link_libraries(laneway_sandbox PUBLIC laneway_calls PRIVATE PkgConfig::SECCOMP)

add_library(laneway_generator STATIC
    calls/c_arguments.c calls/catalogue.c calls/constants.c calls/generator.c calls/handles.c
    calls/installed.c calls/listing.c calls/module.c calls/samples.c calls/sanitizer.c)
set_source_files_properties(calls/installed.c PROPERTIES
    COMPILE_DEFINITIONS HELPER_DIRECTORY="${helper_directory}")
target_link_libraries(laneway_generator
    PUBLIC laneway_sandbox PRIVATE PkgConfig::LIBELF Zydis::Zydis ${CMAKE_DL_LIBS} m)

add_executable(laneway_lister calls/lister.c)
target_link_libraries(laneway_lister PRIVATE laneway_generator)
set_target_properties(laneway_lister PROPERTIES OUTPUT_NAME lister)
laneway_add_helper(laneway_lister)

file(GLOB driver_sources CONFIGURE_DEPENDS driver/*.c)
add_library(laneway_stress STATIC ${driver_sources})
target_link_libraries(laneway_stress PUBLIC laneway_generator PRIVATE m)

add_subdirectory(check)
