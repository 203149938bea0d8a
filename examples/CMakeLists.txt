# Each folder is also a project of its own. Here their files are built side by side.
set(CREXX_RXPA_PLUGIN_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# Under a sanitizer the checker has no recorder, and its verdicts depend on timing.
if(LANEWAY_TESTS AND NOT LANEWAY_SANITIZE)
    enable_testing()
endif()

foreach(example slug numbers dice tickets sql running money host linked)
    add_subdirectory(${example} projects/${example})
endforeach()
