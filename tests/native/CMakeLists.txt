foreach(library specimens natives)
    add_library(${library} MODULE ${library}.c)
    set_target_properties(${library} PROPERTIES C_VISIBILITY_PRESET default
                          LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    target_compile_options(${library} PRIVATE -Wno-missing-prototypes)
endforeach()
set_target_properties(natives PROPERTIES PREFIX "" OUTPUT_NAME demo SUFFIX .hdll)
set(libraries SPECIMENS="$<TARGET_FILE:specimens>" NATIVES="$<TARGET_FILE:natives>")

if(LANEWAY_FFI)
    laneway_add_tests(native_tests SOURCES libraries.c registers.c
                      LIBRARIES test_fixture laneway_dependencies
                      DEFINES ${libraries} DEPENDS specimens natives)
else()
    laneway_add_tests(native_tests SOURCES without_ffi.c LIBRARIES test_fixture
                      DEFINES ${libraries} DEPENDS specimens natives)
endif()
