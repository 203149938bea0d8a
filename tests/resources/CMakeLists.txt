add_library(test_errands STATIC errands.c ledger.c)
target_link_libraries(test_errands PUBLIC test_fixture)
target_compile_definitions(test_errands PRIVATE HAS_FFI=$<BOOL:${LANEWAY_FFI}>
                                                NATIVES="$<TARGET_FILE:natives>")
add_dependencies(test_errands natives)
laneway_add_tests(shortage_tests SOURCES shortage.c LIBRARIES test_errands TIMEOUT 120)

add_test(NAME footprint.only_one_file_of_the_library_uses_libcs_heap
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/callers.sh ${CMAKE_NM} $<TARGET_FILE:laneway_static>)

# These replace malloc, which sanitizers do not allow.
if(NOT LANEWAY_SANITIZE)
    laneway_add_tests(resource_tests SOURCES footprint.c heap.c warm_calls.c LIBRARIES test_errands)
endif()
