set(CREXX_RXPA_PLUGIN_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
set(sources plugin/macros.c plugin/claim.c plugin/aside.c)
add_dynamic_plugin_target(sdk ${sources} PROVIDER_ID loaded)
add_static_plugin_target(sdk ${sources} PROVIDER_ID linked)
add_static_plugin_target(sdk_second ${sources} PROVIDER_ID linked_too)
add_decl_plugin_target(sdk ${sources} PROVIDER_ID declared)

laneway_add_tests(sdk_tests
    SOURCES macros.c
    LIBRARIES test_fixture sdk_static sdk_second_static sdk_decl
    DEFINES PROVIDERS="${CMAKE_CURRENT_BINARY_DIR}"
    DEPENDS sdk)

if(LANEWAY_EXAMPLES)
    target_sources(sdk_tests PRIVATE examples.c)
    target_compile_definitions(sdk_tests PRIVATE EXAMPLES="$<TARGET_FILE_DIR:example_sql>")
    add_dependencies(sdk_tests example_dice example_running example_sql)
endif()

# Never built: it puts the sources in compile_commands.json, for clang-tidy.
if(LANEWAY_COMMAND)
    add_library(sdk_project OBJECT EXCLUDE_FROM_ALL project/demo.cpp project/lister.c)
endif()

if(TARGET laneway_manual AND LANEWAY_INSTALL)
    laneway_add_script_test(sdk.each_form_compiles_cleanly_in_each_language languages.sh)
    laneway_add_script_test(sdk.an_installation_builds_checks_and_packages_plugins project.sh)
endif()
