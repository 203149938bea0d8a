file(GLOB check_sources CONFIGURE_DEPENDS *.c)
add_library(laneway_check STATIC ${check_sources})
target_link_libraries(laneway_check
    PUBLIC laneway_generator PRIVATE PkgConfig::LIBDW PkgConfig::LIBELF ${CMAKE_DL_LIBS} m)

# A runner holds the library itself, so that the host's code is one range of addresses.
set(stage_sources runner/cast.c runner/main.c runner/stage.c runner/turns.c)
set(host_objects $<TARGET_OBJECTS:laneway_objects>
                 $<TARGET_OBJECTS:laneway_calls> $<TARGET_OBJECTS:laneway_sandbox>)

function(laneway_add_runner target name)
    add_executable(${target} ${stage_sources} ${ARGN})
    # The library would otherwise load libm for the plugin in every trial.
    target_link_libraries(${target} PRIVATE laneway_dependencies PkgConfig::SECCOMP
        -Wl,--push-state,--no-as-needed,-lm,--pop-state)
    target_link_options(${target} PRIVATE LINKER:--wrap=lw_rxpa_add_procedure) # see runner/cast.h
    set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name})
    laneway_add_helper(${target})
    add_dependencies(laneway_check ${target})
endfunction()

laneway_add_runner(laneway_plain_runner plain-runner recorder/absent.c ${host_objects})

include(CheckSymbolExists)
check_symbol_exists(__GLIBC__ features.h have_glibc)
if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64" OR NOT have_glibc)
    laneway_add_runner(laneway_runner runner recorder/absent.c ${host_objects})
    return()
endif()

file(GLOB recorder_sources CONFIGURE_DEPENDS recorder/*.c)
list(FILTER recorder_sources EXCLUDE REGEX "absent.c$")
laneway_add_runner(laneway_runner runner ${recorder_sources} functions.c)
target_link_libraries(laneway_runner PRIVATE Zydis::Zydis)
# Nothing in a signal handler may wait for the dynamic loader.
target_link_options(laneway_runner PRIVATE LINKER:-z,now LINKER:--export-dynamic)

# The recorder replaces the allocator and handles faults, so it cannot live beside a sanitizer.
if(LANEWAY_SANITIZE)
    foreach(library laneway_objects laneway_calls laneway_sandbox)
        get_target_property(folder ${library} SOURCE_DIR)
        get_target_property(sources ${library} SOURCES)
        list(TRANSFORM sources PREPEND ${folder}/ REGEX "^[^/]")
        target_sources(laneway_runner PRIVATE ${sources})
    endforeach()
    target_compile_options(laneway_runner PRIVATE -fexceptions -fno-sanitize=all)
    target_link_options(laneway_runner PRIVATE -fno-sanitize=all)
else()
    target_sources(laneway_runner PRIVATE ${host_objects})
endif()
