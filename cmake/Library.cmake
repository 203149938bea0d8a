# liblaneway, shared and static.

# For whatever compiles the library's sources or links its objects.
add_library(laneway_dependencies INTERFACE)
target_compile_definitions(laneway_dependencies INTERFACE LW_HAVE_FFI=$<BOOL:${LANEWAY_FFI}>)
target_link_libraries(laneway_dependencies INTERFACE Threads::Threads ${CMAKE_DL_LIBS})
# The same by name, for those who link the installed static library.
set(library_links ${CMAKE_DL_LIBS})
if(LANEWAY_FFI)
    target_include_directories(laneway_dependencies SYSTEM INTERFACE ${LANEWAY_FFI_INCLUDE_DIR})
    target_link_libraries(laneway_dependencies INTERFACE ${LANEWAY_FFI_LIBRARY})
    list(PREPEND library_links ffi)
endif()

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS platform/*.c sessions/*.c adapters/*.c runtime/*.c)
add_library(laneway_objects OBJECT ${library_sources})
target_link_libraries(laneway_objects PRIVATE laneway_dependencies)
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
    target_include_directories(${library} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
    target_link_libraries(${library} PUBLIC Threads::Threads
                          PRIVATE $<BUILD_INTERFACE:laneway_dependencies>)
endforeach()
target_link_libraries(laneway_static INTERFACE "$<INSTALL_INTERFACE:${library_links}>")
set_target_properties(laneway PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
target_link_options(laneway PRIVATE LINKER:-Bsymbolic-functions)
