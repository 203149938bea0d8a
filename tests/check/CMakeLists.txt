# The recorder watches only what has no sanitizer of its own.
laneway_add_plugin(check_subjects ID subjects SOURCES plugins/subjects.c)
laneway_add_plugin(check_unmarked ID unmarked SOURCES plugins/unmarked.c)
foreach(plugin check_subjects check_unmarked)
    target_compile_options(${plugin} PRIVATE -g -fno-sanitize=all)
    target_link_options(${plugin} PRIVATE -fno-sanitize=all)
    target_link_libraries(${plugin} PRIVATE Threads::Threads)
endforeach()

set(sources analyser.c scores.c)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    list(APPEND sources engine.c)
endif()
laneway_add_tests(check_tests SOURCES ${sources} LIBRARIES laneway_check
    DEFINES SUBJECTS="$<TARGET_FILE:check_subjects>" UNMARKED="$<TARGET_FILE:check_unmarked>"
    DEPENDS check_subjects check_unmarked)
# One folder down, as the command is, so that it finds the runners.
set_target_properties(check_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
