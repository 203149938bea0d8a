# Building RXPA plugins, with the functions that cRexx's plugins use. For a name N the id is rxN,
# unless PROVIDER_ID gives another.
#
#   add_dynamic_plugin_target(N SOURCE... [PROVIDER_ID id])   N         <id>.rxplugin
#   add_static_plugin_target(N SOURCE... [PROVIDER_ID id])    N_static  <id>_static.a
#   add_decl_plugin_target(N SOURCE... [PROVIDER_ID id])      N_decl    <id>_decl.a
#   add_rxpa_provider_package(N [OUTPUT_DIRECTORY directory])
#
# None calls target_link_libraries, which leaves both of its signatures to the caller.

include(${CMAKE_CURRENT_LIST_DIR}/PluginCheck.cmake)

# Makes a library of the kind TYPE, for the function CALLER.
function(_laneway_add_plugin caller name suffix type)
    cmake_parse_arguments(PARSE_ARGV 4 plugin "" PROVIDER_ID "")
    set(id rx${name})
    if(DEFINED plugin_PROVIDER_ID OR plugin_KEYWORDS_MISSING_VALUES)
        set(id "${plugin_PROVIDER_ID}")
    endif()
    if(NOT id MATCHES "^[A-Za-z0-9][A-Za-z0-9._-]*$")
        message(FATAL_ERROR "${caller}(${name}): '${id}' cannot be a PROVIDER_ID, which starts with "
                            "a letter or digit and goes on with those or ._-")
    endif()
    if(NOT plugin_UNPARSED_ARGUMENTS)
        message(FATAL_ERROR "${caller}(${name}) needs at least one source file")
    endif()

    set(target ${name}${suffix})
    add_library(${target} ${type} ${plugin_UNPARSED_ARGUMENTS})
    set_target_properties(${target} PROPERTIES
        RXPA_PROVIDER_ID ${id} PREFIX "" OUTPUT_NAME ${id}${suffix} POSITION_INDEPENDENT_CODE ON)
    target_include_directories(${target} PRIVATE
        $<TARGET_PROPERTY:Laneway::laneway,INTERFACE_INCLUDE_DIRECTORIES>)
    target_compile_definitions(${target} PRIVATE PLUGIN_ID=${id})
    # The id is unquoted, and GNU C defines these two words as 1.
    if(id MATCHES "(^|[.-])(linux|unix)($|[.-])")
        target_compile_options(${target} PRIVATE -Ulinux -Uunix)
    endif()
endfunction()

# Nothing refers to a static plugin, so the linker would leave it out. The archive becomes one object
# with an anchor, which whatever links it asks for. Unlike --whole-archive, asking twice is harmless.
function(_laneway_link_whole target)
    string(MD5 tag ${target})
    string(MAKE_C_IDENTIFIER rxpa_anchor_${target}_${tag} anchor)
    set(archive $<TARGET_FILE:${target}>)
    set(object ${archive}.o)
    add_custom_command(TARGET ${target} POST_BUILD
        COMMAND ${CMAKE_LINKER} -r --defsym=${anchor}=0 --whole-archive ${archive} -o ${object}
        COMMAND ${CMAKE_COMMAND} -E rm ${archive}
        COMMAND ${CMAKE_AR} qcs ${archive} ${object}
        COMMAND ${CMAKE_COMMAND} -E rm ${object}
        VERBATIM)
    target_compile_options(${target} PRIVATE -fno-lto)
    # A link option would not pass through a static library in a project from before CMake 3.17.
    set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES -Wl,--undefined=${anchor})
endfunction()

function(add_dynamic_plugin_target name)
    _laneway_add_plugin(add_dynamic_plugin_target ${name} "" MODULE ${ARGN})
    set(directory "${CREXX_RXPA_PLUGIN_OUTPUT_DIRECTORY}")
    if(directory STREQUAL "")
        set(directory ${CMAKE_BINARY_DIR}/bin)
    endif()
    set_target_properties(${name} PROPERTIES SUFFIX .rxplugin LIBRARY_OUTPUT_DIRECTORY ${directory})
    target_compile_definitions(${name} PRIVATE BUILD_DLL)
endfunction()

function(add_static_plugin_target name)
    _laneway_add_plugin(add_static_plugin_target ${name} _static STATIC ${ARGN})
    _laneway_link_whole(${name}_static)
endfunction()

function(add_decl_plugin_target name)
    _laneway_add_plugin(add_decl_plugin_target ${name} _decl STATIC ${ARGN})
    _laneway_link_whole(${name}_decl)
    target_compile_definitions(${name}_decl PRIVATE DECL_ONLY)
endfunction()

# Copies N and N_static into one directory, under the names that hosts look for. The target
# N_package does it, and is built by default.
function(add_rxpa_provider_package name)
    cmake_parse_arguments(PARSE_ARGV 1 package "" "OUTPUT_DIRECTORY;PROVIDER_ID" "")
    set(call "add_rxpa_provider_package(${name})")
    if(DEFINED package_UNPARSED_ARGUMENTS OR package_KEYWORDS_MISSING_VALUES)
        message(FATAL_ERROR "${call} takes OUTPUT_DIRECTORY and a directory, not '${ARGN}'")
    endif()
    if(NOT TARGET ${name} OR NOT TARGET ${name}_static)
        message(FATAL_ERROR "${call} must follow both add_dynamic_plugin_target(${name} ...) and "
                            "add_static_plugin_target(${name} ...)")
    endif()
    get_target_property(id ${name} RXPA_PROVIDER_ID)
    get_target_property(static_id ${name}_static RXPA_PROVIDER_ID)
    foreach(other ${static_id} ${package_PROVIDER_ID})
        if(NOT other STREQUAL id)
            message(FATAL_ERROR "${call} needs one PROVIDER_ID, but has both ${id} and ${other}")
        endif()
    endforeach()

    set(directory ${CMAKE_BINARY_DIR}/bin/providers)
    if(DEFINED package_OUTPUT_DIRECTORY)
        set(directory ${package_OUTPUT_DIRECTORY})
    endif()
    set(copy COMMAND ${CMAKE_COMMAND} -E copy_if_different)
    add_custom_target(${name}_package ALL
        COMMAND ${CMAKE_COMMAND} -E make_directory ${directory}
        ${copy} $<TARGET_FILE:${name}> ${directory}/${id}.rxplugin
        ${copy} $<TARGET_FILE:${name}_static> ${directory}/${id}.a
        ${copy} $<TARGET_FILE:${name}_static> ${directory}/${id}_static.a
        COMMENT "Packaging the provider ${id}" VERBATIM)
    add_dependencies(${name}_package ${name} ${name}_static)
endfunction()

# cRexx needs these two to keep an archive. Here they only link it.
function(configure_linker_for_static_lib target name)
    set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES ${name}_static)
endfunction()

function(configure_linker_for_decl_lib target name)
    set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES ${name}_decl)
endfunction()
