# `cpack` in the build directory makes a tarball and, where there is dpkg, a Debian package.

set(CPACK_PACKAGE_NAME laneway)
set(CPACK_PACKAGE_CONTACT "The Laneway authors <laneway@example.org>" CACHE STRING
    "The package's maintainer")
set(CPACK_PACKAGE_DESCRIPTION "\
Laneway lets a multi-threaded VM call native plugins that may not be
thread-safe, at close to the cost of a plain call. It is a C library, and a
command that tests a plugin's claims on the shipped binary. It loads cRexx's
RXPA plugins as they are.")
set(CPACK_PACKAGE_FILE_NAME laneway-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)

set(CPACK_GENERATOR TGZ)
find_program(LANEWAY_SHLIBDEPS dpkg-shlibdeps)
mark_as_advanced(LANEWAY_SHLIBDEPS)
if(LANEWAY_SHLIBDEPS)
    list(APPEND CPACK_GENERATOR DEB)
endif()

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, gnuplot-nox, libffi-dev")
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
# CPack can write this file, but then warns of each plugin, since those have no soname.
file(CONFIGURE OUTPUT debian/shlibs
     CONTENT "liblaneway ${PROJECT_VERSION_MAJOR} laneway (>= ${PROJECT_VERSION})\n")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA
    ${PROJECT_BINARY_DIR}/debian/shlibs ${PROJECT_SOURCE_DIR}/cmake/debian/triggers)
set(CPACK_PRE_BUILD_SCRIPTS ${PROJECT_SOURCE_DIR}/cmake/debian/Policy.cmake)

set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_PACKAGE_FILE_NAME laneway-${PROJECT_VERSION})
set(CPACK_SOURCE_IGNORE_FILES "/\\.git(/|$)" ^${PROJECT_SOURCE_DIR}/build ^${PROJECT_BINARY_DIR}/)

include(CPack)
