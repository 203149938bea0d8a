file(GLOB call_sources CONFIGURE_DEPENDS text/*.c calls/*.c)
add_library(laneway_calls STATIC ${call_sources})
target_link_libraries(laneway_calls PUBLIC laneway PRIVATE m)

file(GLOB sandbox_sources CONFIGURE_DEPENDS sandbox/*.c)
add_library(laneway_sandbox STATIC ${sandbox_sources})
target_link_libraries(laneway_sandbox PUBLIC laneway_calls PRIVATE PkgConfig::SECCOMP)

file(GLOB generator_sources CONFIGURE_DEPENDS catalogue/*.c generator/*.c)
list(FILTER generator_sources EXCLUDE REGEX "/lister.c$")
add_library(laneway_generator STATIC ${generator_sources})
set_source_files_properties(catalogue/installed.c PROPERTIES
    COMPILE_DEFINITIONS HELPER_DIRECTORY="${helper_directory}")
target_link_libraries(laneway_generator
    PUBLIC laneway_sandbox PRIVATE PkgConfig::LIBELF Zydis::Zydis ${CMAKE_DL_LIBS} m)

add_executable(laneway_lister catalogue/lister.c)
target_link_libraries(laneway_lister PRIVATE laneway_generator)
set_target_properties(laneway_lister PROPERTIES OUTPUT_NAME lister)
laneway_add_helper(laneway_lister)

file(GLOB driver_sources CONFIGURE_DEPENDS driver/*.c)
add_library(laneway_stress STATIC ${driver_sources})
target_link_libraries(laneway_stress PUBLIC laneway_generator PRIVATE m)

add_subdirectory(check)
