# laneway_add_plugin(TARGET SOURCES ... [ID id] [DIRECTORY dir] [DEFINES ...])
#
# add_dynamic_plugin_target for the project's own plugins, which stay out of bin/. The id defaults to
# TARGET, and the directory to the current binary one.
function(laneway_add_plugin target)
    cmake_parse_arguments(PARSE_ARGV 1 plugin "" "ID;DIRECTORY" "SOURCES;DEFINES")
    if(NOT plugin_ID)
        set(plugin_ID ${target})
    endif()
    set(CREXX_RXPA_PLUGIN_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    if(plugin_DIRECTORY)
        set(CREXX_RXPA_PLUGIN_OUTPUT_DIRECTORY ${plugin_DIRECTORY})
    endif()
    add_dynamic_plugin_target(${target} ${plugin_SOURCES} PROVIDER_ID ${plugin_ID})
    target_compile_definitions(${target} PRIVATE ${plugin_DEFINES})
endfunction()
