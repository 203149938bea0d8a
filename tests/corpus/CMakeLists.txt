# Builds each plugin in plugins.txt as that table says, whatever compiles the rest of the project.

find_program(CORPUS_gcc gcc)
find_program(CORPUS_clang clang)

get_directory_property(flags COMPILE_OPTIONS)
list(FILTER flags INCLUDE REGEX "^-W[a-z=0-9]+$")
list(APPEND flags -g -fPIC -D_GNU_SOURCE -I${PROJECT_SOURCE_DIR} -I${PROJECT_SOURCE_DIR}/include)
# A shipped plugin comes without its source, so the debugging information must not lead to it.
list(APPEND flags -fdebug-prefix-map=${PROJECT_SOURCE_DIR}=/elsewhere)
if(LANEWAY_WERROR)
    list(APPEND flags -Werror)
endif()
if(LANEWAY_SANITIZE)
    list(APPEND flags -fsanitize=${LANEWAY_SANITIZE})
endif()

# corpus_compile(OUTPUT SOURCE gcc|clang [OPTION...])
#
# The project's own compiler stands in for one that is missing, and under a sanitizer, whose runtime
# must be the host's.
function(corpus_compile output source family)
    set(compiler ${CORPUS_${family}})
    if(NOT compiler OR LANEWAY_SANITIZE)
        set(compiler ${CMAKE_C_COMPILER})
    endif()
    set(language -std=c11)
    if(source MATCHES "\\.cpp$")
        set(language -std=c++17 -lstdc++)
    endif()
    add_custom_command(OUTPUT ${output} DEPENDS ${source} DEPFILE ${output}.d
        COMMAND ${compiler} ${flags} -shared -MD -MF ${output}.d -o ${output} ${source}
                -Wl,--as-needed,-rpath,${CMAKE_CURRENT_BINARY_DIR} ${ARGN} ${language} -lm
        VERBATIM)
endfunction()

# Only the benchmark wants the corpus in other builds: it asks for the target `corpus`.
if(CMAKE_BUILD_TYPE STREQUAL Release AND NOT LANEWAY_SANITIZE)
    set(tested ALL)
endif()

set(library ${CMAKE_CURRENT_BINARY_DIR}/libchecksum.so)
corpus_compile(${library} ${CMAKE_CURRENT_SOURCE_DIR}/libraries/checksum.c gcc -O0)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS plugins.txt)
file(STRINGS plugins.txt rows REGEX "^[a-z]")
set(columns name label compiler level symbols beside checker remedy object)
foreach(row IN LISTS rows)
    string(REGEX MATCHALL "[^ ]+" cells "${row}")
    set(definitions)
    foreach(column cell IN ZIP_LISTS columns cells)
        set(${column} ${cell})
        list(APPEND definitions -D${column}=${cell})
    endforeach()

    file(GLOB source ${label}/${name}.c*)
    set(plugin ${CMAKE_CURRENT_BINARY_DIR}/${name}.rxplugin)
    set(built ${plugin})
    # ThreadSanitizer's users have the source, so its copies keep their symbols.
    if(symbols STREQUAL stripped AND NOT LANEWAY_SANITIZE)
        set(built ${plugin}.debug)
        add_custom_command(OUTPUT ${plugin} DEPENDS ${built}
            COMMAND ${CMAKE_STRIP} -o ${plugin} ${built} VERBATIM)
    endif()
    corpus_compile(${built} ${source} ${compiler} ${level} -DBUILD_DLL -DPLUGIN_ID=${name}
                   -L${CMAKE_CURRENT_BINARY_DIR} -lchecksum)
    add_custom_command(OUTPUT ${built} APPEND DEPENDS ${library})
    list(APPEND plugins ${plugin})
    list(APPEND sources ${source})

    if(tested)
        add_test(NAME corpus.${name} COMMAND ${CMAKE_COMMAND} ${definitions}
            -Dcommand=$<TARGET_FILE:laneway_command> -Dnm=${CMAKE_NM}
            -P ${CMAKE_CURRENT_SOURCE_DIR}/Verdict.cmake)
        set_tests_properties(corpus.${name} PROPERTIES LABELS corpus TIMEOUT 60)
    endif()
endforeach()
add_custom_target(corpus ${tested} DEPENDS ${plugins})

# Never built: it puts the sources in compile_commands.json, for clang-tidy.
add_library(corpus_sources OBJECT EXCLUDE_FROM_ALL ${sources} libraries/checksum.c)
target_compile_definitions(corpus_sources PRIVATE BUILD_DLL)
set_target_properties(corpus_sources PROPERTIES CXX_STANDARD 17)
