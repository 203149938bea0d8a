# The man page and the bash completion take their commands and options from --help.

file(STRINGS ${PROJECT_SOURCE_DIR}/CHANGELOG.md release REGEX "^## " LIMIT_COUNT 1)
string(REGEX MATCH "[0-9]+-[0-9]+-[0-9]+" date "${release}")

foreach(file laneway.1 laneway.bash)
    add_custom_command(OUTPUT ${file} DEPENDS laneway_command laneway_subcommands fill.awk ${file}.in
        COMMAND ${CMAKE_COMMAND} -E env "EMULATOR=$<JOIN:${CMAKE_CROSSCOMPILING_EMULATOR}, >"
                LANEWAY=$<TARGET_FILE:laneway_command>
                awk -v date=${date} -v version=${PROJECT_VERSION} -v output=${file}
                -f ${CMAKE_CURRENT_SOURCE_DIR}/fill.awk ${CMAKE_CURRENT_SOURCE_DIR}/${file}.in
        VERBATIM)
endforeach()
add_custom_target(laneway_manual ALL DEPENDS laneway.1 laneway.bash)
