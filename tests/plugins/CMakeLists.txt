laneway_add_plugin(plugin_sums ID sums SOURCES sums.c)
laneway_add_plugin(plugin_racy ID racy SOURCES racy.c)

laneway_add_plugin(plugin_shapes ID shapes SOURCES shapes.c)

# The same as a static provider, in a library that is opened late.
add_library(linked_shapes MODULE shapes.c)
target_compile_definitions(linked_shapes PRIVATE PLUGIN_ID=shapes)
set_target_properties(linked_shapes PROPERTIES
    OUTPUT_NAME shapes LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# More of that provider, in a library of its own.
add_library(linked_annex MODULE annex.c)
set_target_properties(linked_annex PROPERTIES
    OUTPUT_NAME annex LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

laneway_add_plugin(mock_unmarked SOURCES mock.c)
laneway_add_plugin(mock_v1 SOURCES mock.c DEFINES EXPORT_V1)
laneway_add_plugin(mock_v2 SOURCES mock.c DEFINES EXPORT_V2)
laneway_add_plugin(mock_v1_and_v2 SOURCES mock.c DEFINES EXPORT_V1 EXPORT_V2)

# Unmarked, but needs sums.rxplugin, which has a manifest, beside it.
laneway_add_plugin(mock_dependent SOURCES mock.c)
add_dependencies(mock_dependent plugin_sums)
target_link_directories(mock_dependent PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(mock_dependent PRIVATE -Wl,--no-as-needed -l:sums.rxplugin m)
set_target_properties(mock_dependent PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH $ORIGIN)

foreach(slots 7 9 15 19 21 22 23 32)
    laneway_add_plugin(table${slots} SOURCES table.c DEFINES SLOTS=${slots})
    add_custom_command(TARGET table${slots} POST_BUILD
        COMMAND ${CMAKE_STRIP} -o stripped${slots}.rxplugin $<TARGET_FILE:table${slots}>)
endforeach()

get_directory_property(plugins BUILDSYSTEM_TARGETS)
add_custom_target(test_plugins)
add_dependencies(test_plugins ${plugins})
