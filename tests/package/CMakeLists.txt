function(add_package_test name script)
    add_test(NAME package.${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${ARGN})
    set_tests_properties(package.${name} PROPERTIES
        TIMEOUT 120 LABELS package_tests
        ENVIRONMENT "CC=${CMAKE_C_COMPILER};CMAKE_GENERATOR=${CMAKE_GENERATOR}")
endfunction()

add_package_test(each_header_compiles_alone_as_c_and_cxx headers.sh ${PROJECT_SOURCE_DIR}/include)
add_package_test(the_libraries_export_only_their_own_names exports.sh
    ${PROJECT_SOURCE_DIR}/include $<TARGET_FILE:laneway> $<TARGET_FILE:laneway_static>)
add_package_test(an_installation_works_shared_and_static_through_cmake_and_pkg_config install.sh
    ${CMAKE_COMMAND} ${PROJECT_BINARY_DIR} ${CMAKE_INSTALL_LIBDIR} $<TARGET_FILE:plugin_sums>)

# Built here too, so that warnings and clang-tidy cover it.
add_library(consumer_object OBJECT consumer/main.c)
