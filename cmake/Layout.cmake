# Where built files go. The build tree has the installed layout, so the command finds its helpers
# the same way in both, and an installation can be moved.

# The empty expression keeps a generator with several configurations from adding a folder for each.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin$<0:>)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

# Relative to the folder above the command's.
set(helper_directory lib/laneway)

# laneway_add_helper(TARGET...)
#
# Puts programs and plugins that only the command uses where it looks for them.
function(laneway_add_helper)
    set(directory ${PROJECT_BINARY_DIR}/${helper_directory}$<0:>)
    set_target_properties(${ARGN} PROPERTIES
        RUNTIME_OUTPUT_DIRECTORY ${directory} LIBRARY_OUTPUT_DIRECTORY ${directory})
    set_property(DIRECTORY ${PROJECT_SOURCE_DIR} APPEND PROPERTY LANEWAY_HELPERS ${ARGN})
endfunction()
