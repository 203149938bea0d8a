# laneway_add_script_test(NAME SCRIPT [ARGUMENT...]), for scripts that source tests/package/user.sh.
function(laneway_add_script_test name script)
    add_test(NAME ${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${ARGN})
    set_tests_properties(${name} PROPERTIES TIMEOUT 300 LABELS package_tests ENVIRONMENT
        "CC=${CMAKE_C_COMPILER};CMAKE_GENERATOR=${CMAKE_GENERATOR};BUILD=${PROJECT_BINARY_DIR}")
endfunction()

laneway_add_script_test(package.each_header_compiles_alone_as_c_and_cxx
    headers.sh ${PROJECT_SOURCE_DIR}/include)
laneway_add_script_test(package.the_libraries_export_only_their_own_names
    exports.sh ${PROJECT_SOURCE_DIR}/include $<TARGET_FILE:laneway> $<TARGET_FILE:laneway_static>)

# Built here too, so that warnings and clang-tidy cover it.
add_library(consumer_object OBJECT consumer/main.c)

if(NOT (LANEWAY_INSTALL AND TARGET laneway_manual))
    return()
endif()

laneway_add_script_test(package.an_installation_works_where_it_is_moved install.sh)
laneway_add_script_test(package.the_tarball_works_where_it_is_unpacked tarball.sh)
if(LANEWAY_SHLIBDEPS)
    laneway_add_script_test(package.the_deb_is_complete_and_works deb.sh)
endif()
laneway_add_script_test(package.a_project_can_fetch_it_from_git fetch.sh)
set_tests_properties(package.a_project_can_fetch_it_from_git PROPERTIES COST 30)
laneway_add_script_test(package.one_message_names_all_missing_packages missing.sh)
laneway_add_script_test(package.the_man_page_has_every_option manual.sh)
laneway_add_plugin(package_meddler ID meddler SOURCES meddler.c)
laneway_add_script_test(package.bash_completes_commands_options_and_values
    completion.sh $<TARGET_FILE:package_meddler>)
