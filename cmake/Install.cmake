# Everything that is installed. Files find each other by relative paths only.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# laneway_relative_path(VARIABLE FROM TO), for folders that are absolute or under the prefix.
function(laneway_relative_path variable from to)
    cmake_path(ABSOLUTE_PATH from BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX} NORMALIZE)
    cmake_path(ABSOLUTE_PATH to BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX} NORMALIZE)
    cmake_path(RELATIVE_PATH to BASE_DIRECTORY ${from} OUTPUT_VARIABLE path)
    set(${variable} ${path} PARENT_SCOPE)
endfunction()

# Installs a target that may be linked with the shared library.
function(laneway_install_client target destination)
    laneway_relative_path(to_library ${destination} ${CMAKE_INSTALL_LIBDIR})
    set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH $ORIGIN/${to_library})
    # Where the build tree has the same layout, that path serves there too. One that CMake is to
    # rewrite is padded with empty entries, and those mean the working directory.
    if(CMAKE_INSTALL_LIBDIR STREQUAL lib AND CMAKE_INSTALL_BINDIR STREQUAL bin)
        set_property(TARGET ${target} PROPERTY BUILD_WITH_INSTALL_RPATH ON)
    endif()
    install(TARGETS ${target} DESTINATION ${destination})
endfunction()

install(TARGETS laneway laneway_static EXPORT LanewayTargets
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/ TYPE INCLUDE)

if(LANEWAY_COMMAND)
    install(TARGETS laneway_command EXPORT LanewayTargets)
    cmake_path(SET destination NORMALIZE ${CMAKE_INSTALL_BINDIR}/../${helper_directory})
    get_directory_property(helpers LANEWAY_HELPERS)
    foreach(helper IN LISTS helpers)
        laneway_install_client(${helper} ${destination})
    endforeach()
endif()

if(TARGET laneway_manual)
    install(FILES ${PROJECT_BINARY_DIR}/cli/manual/laneway.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
    install(FILES ${PROJECT_BINARY_DIR}/cli/manual/laneway.bash RENAME laneway
            DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
endif()

if(LANEWAY_LUA)
    laneway_install_client(laneway_lua lib/lua/5.4)
endif()

set(destination ${CMAKE_INSTALL_DATAROOTDIR}/doc/laneway)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION ${destination})
install(DIRECTORY docs examples DESTINATION ${destination})

set(destination ${CMAKE_INSTALL_LIBDIR}/cmake/Laneway)
write_basic_package_version_file(LanewayConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT LanewayTargets NAMESPACE Laneway:: DESTINATION ${destination})
install(FILES cmake/LanewayConfig.cmake ${PROJECT_BINARY_DIR}/LanewayConfigVersion.cmake
        DESTINATION ${destination})
file(GLOB plugin_modules CONFIGURE_DEPENDS cmake/Plugin*.cmake cmake/RXPA*.cmake)
install(FILES ${plugin_modules} DESTINATION ${destination})

set(destination ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
laneway_relative_path(pc_to_prefix ${destination} ${CMAKE_INSTALL_PREFIX})
laneway_relative_path(pc_to_headers ${destination} ${CMAKE_INSTALL_INCLUDEDIR})
list(TRANSFORM library_links PREPEND -l OUTPUT_VARIABLE pc_links)
list(JOIN pc_links " " pc_links)
foreach(file laneway.pc laneway-plugin.pc)
    configure_file(cmake/${file}.in ${file} @ONLY)
    install(FILES ${PROJECT_BINARY_DIR}/${file} DESTINATION ${destination})
endforeach()
