# liblaneway, shared and static, and its installation.

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS platform/*.c sessions/*.c adapters/*.c runtime/*.c)
add_library(laneway_objects OBJECT ${library_sources})
# With -fexceptions, cleanups run when a C++ exception or a cancellation passes through a call.
target_compile_options(laneway_objects PRIVATE -fexceptions -fno-plt -fno-semantic-interposition)
# gcc would have lw_call's adapters share their ends, at the price of a jump for all but one.
set_source_files_properties(runtime/call.c PROPERTIES COMPILE_OPTIONS
    "$<$<C_COMPILER_ID:GNU>:-fno-crossjumping;-fno-tree-tail-merge>")

add_library(laneway SHARED $<TARGET_OBJECTS:laneway_objects>)
add_library(laneway_static STATIC $<TARGET_OBJECTS:laneway_objects>)
foreach(library laneway laneway_static)
    add_library(Laneway::${library} ALIAS ${library})
    set_target_properties(${library} PROPERTIES OUTPUT_NAME laneway)
    target_include_directories(${library} INTERFACE
        $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
        $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
    target_link_libraries(${library} PUBLIC Threads::Threads PRIVATE ${CMAKE_DL_LIBS})
endforeach()
set_target_properties(laneway PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
target_link_options(laneway PRIVATE LINKER:-Bsymbolic-functions)

include(CMakePackageConfigHelpers)
set(package_directory ${CMAKE_INSTALL_LIBDIR}/cmake/Laneway)
write_basic_package_version_file(LanewayConfigVersion.cmake COMPATIBILITY SameMajorVersion)
file(RELATIVE_PATH pc_to_headers ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/laneway.pc.in laneway.pc @ONLY)

install(TARGETS laneway laneway_static EXPORT LanewayTargets)
install(DIRECTORY include/ TYPE INCLUDE)
install(EXPORT LanewayTargets NAMESPACE Laneway:: DESTINATION ${package_directory})
install(FILES cmake/LanewayConfig.cmake ${PROJECT_BINARY_DIR}/LanewayConfigVersion.cmake
        DESTINATION ${package_directory})
install(FILES ${PROJECT_BINARY_DIR}/laneway.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
