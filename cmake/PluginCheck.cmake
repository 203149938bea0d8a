# laneway_add_check(TARGET [NAME name] [SHARDS count] [TIMEOUT seconds] [REPORTS directory]
#                   [CALLS file...] [ONLY glob...] [ACCEPT finding...] [OPTIONS option...])
#
# Adds `laneway check` of a dynamic plugin to CTest, as TARGET.check or, in shards, TARGET.check.1
# and so on. Each test has the label `check`.

function(laneway_add_check target)
    cmake_parse_arguments(PARSE_ARGV 1 check ""
                          "NAME;SHARDS;TIMEOUT;REPORTS" "CALLS;ONLY;ACCEPT;OPTIONS")
    set(call "laneway_add_check(${target})")
    if(DEFINED check_UNPARSED_ARGUMENTS)
        message(FATAL_ERROR "${call} does not know '${check_UNPARSED_ARGUMENTS}'; the command's "
                            "own options go after OPTIONS")
    elseif(check_KEYWORDS_MISSING_VALUES)
        message(FATAL_ERROR "${call} needs a value after ${check_KEYWORDS_MISSING_VALUES}")
    endif()
    foreach(keyword SHARDS TIMEOUT)
        if(DEFINED check_${keyword} AND NOT check_${keyword} MATCHES "^[1-9][0-9]*$")
            message(FATAL_ERROR "${call}: ${keyword} takes a whole number from 1, not "
                                "'${check_${keyword}}'")
        endif()
    endforeach()
    set(type "")
    if(TARGET ${target})
        get_target_property(type ${target} TYPE)
    endif()
    if(NOT type MATCHES "^(MODULE|SHARED)_LIBRARY$")
        message(FATAL_ERROR "${call} needs a target from add_dynamic_plugin_target")
    endif()
    if(NOT DEFINED check_NAME)
        set(check_NAME ${target}.check)
    endif()

    if(NOT TARGET Laneway::command)
        _laneway_add_impossible_check(${check_NAME})
        return()
    endif()

    set(command Laneway::command check $<TARGET_FILE:${target}>)
    foreach(file IN LISTS check_CALLS)
        get_filename_component(file ${file} ABSOLUTE)
        list(APPEND command --calls=${file})
    endforeach()
    list(TRANSFORM check_ONLY PREPEND --only=)
    list(TRANSFORM check_ACCEPT PREPEND --accept=)
    if(DEFINED check_REPORTS)
        get_filename_component(check_REPORTS ${check_REPORTS} ABSOLUTE
                               BASE_DIR ${CMAKE_CURRENT_BINARY_DIR})
        file(MAKE_DIRECTORY ${check_REPORTS})
    endif()

    if(NOT DEFINED check_SHARDS)
        set(check_SHARDS 1)
    endif()
    foreach(shard RANGE 1 ${check_SHARDS})
        set(test ${check_NAME})
        set(own "")
        if(check_SHARDS GREATER 1)
            set(test ${check_NAME}.${shard})
            set(own --shard=${shard}/${check_SHARDS} --jobs=1) # CTest runs the shards at once
        endif()
        if(DEFINED check_REPORTS)
            list(APPEND own --junit=${check_REPORTS}/${test}.xml
                            --sarif=${check_REPORTS}/${test}.sarif)
        endif()
        add_test(NAME ${test} COMMAND ${command} ${check_ONLY} ${check_ACCEPT} ${own} ${check_OPTIONS})
        set_property(TEST ${test} PROPERTY LABELS check)
        set_property(TEST ${test} PROPERTY TIMEOUT ${check_TIMEOUT})
    endforeach()
endfunction()

# The plugin can still be built, but its claims must not seem to have passed.
function(_laneway_add_impossible_check test)
    string(CONCAT problem
        "${test} cannot run, because this Laneway was built without the laneway command. Install "
        "one that has it or, with add_subdirectory or FetchContent, set LANEWAY_COMMAND to ON.")
    message(WARNING ${problem})
    add_test(NAME ${test} COMMAND ${CMAKE_COMMAND} -E echo ${problem})
    set_tests_properties(${test} PROPERTIES LABELS check FAIL_REGULAR_EXPRESSION "cannot run")
endfunction()
