# laneway_add_plugin(TARGET SOURCES ... [ID id] [DIRECTORY dir] [DEFINES ...])
#
# Builds <id>.rxplugin. The id defaults to TARGET, and the directory to the current binary one.
function(laneway_add_plugin target)
    cmake_parse_arguments(PARSE_ARGV 1 plugin "" "ID;DIRECTORY" "SOURCES;DEFINES")
    if(NOT plugin_ID)
        set(plugin_ID ${target})
    endif()
    if(NOT plugin_DIRECTORY)
        set(plugin_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    endif()
    add_library(${target} MODULE ${plugin_SOURCES})
    target_compile_definitions(${target} PRIVATE BUILD_DLL PLUGIN_ID=${plugin_ID} ${plugin_DEFINES})
    set_target_properties(${target} PROPERTIES
        OUTPUT_NAME ${plugin_ID} PREFIX "" SUFFIX .rxplugin
        LIBRARY_OUTPUT_DIRECTORY ${plugin_DIRECTORY})
endfunction()
