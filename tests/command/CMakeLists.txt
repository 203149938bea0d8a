laneway_add_plugin(command_echo ID echo SOURCES plugins/echo.c)
laneway_add_plugin(command_skittish ID skittish SOURCES plugins/skittish.c)
laneway_add_plugin(command_specimen ID specimen SOURCES plugins/specimen.c)
laneway_add_plugin(command_trespasser ID trespasser SOURCES plugins/trespasser.c)

# A plugin with a library that the loader has not been told how to find.
add_library(command_dependency SHARED plugins/echo.c)
target_compile_definitions(command_dependency PRIVATE BUILD_DLL)
laneway_add_plugin(command_dependent ID dependent SOURCES plugins/echo.c)
target_link_libraries(command_dependent PRIVATE -Wl,--no-as-needed command_dependency)
set_target_properties(command_dependency PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
set_target_properties(command_dependent PROPERTIES SKIP_BUILD_RPATH ON)

# The generator and the checker read these ones' code, so they are built as plugins ship.
function(add_shipped_plugin id source optimisation)
    laneway_add_plugin(command_${id} ID ${id} SOURCES ${source})
    target_compile_options(command_${id} PRIVATE ${optimisation} -g -fno-sanitize=all)
    target_link_options(command_${id} PRIVATE -fno-sanitize=all)
endfunction()
add_shipped_plugin(money ${PROJECT_SOURCE_DIR}/examples/money/money.c -O2)
add_shipped_plugin(forger plugins/forger.c -O2)
add_shipped_plugin(modest plugins/modest.c -O2)
add_shipped_plugin(pinned plugins/modest.c -O2)
target_link_options(command_pinned PRIVATE LINKER:-z,nodelete)
add_shipped_plugin(crowd plugins/crowd.c -O2)
add_shipped_plugin(dice plugins/dice.c -O2)
add_shipped_plugin(spooler plugins/spooler.c -O2)
add_shipped_plugin(riddles plugins/riddles.c -O0)
add_shipped_plugin(stripped_riddles plugins/riddles.c -O2)
target_link_options(command_stripped_riddles PRIVATE -s)

# Each needs a runtime that the command lacks. Only gcc's can be preloaded.
if(CMAKE_C_COMPILER_ID STREQUAL "GNU" AND NOT LANEWAY_SANITIZE)
    foreach(kind thread address)
        laneway_add_plugin(command_${kind} ID ${kind} SOURCES plugins/spooler.c)
        target_compile_options(command_${kind} PRIVATE -fsanitize=${kind})
        target_link_options(command_${kind} PRIVATE -fsanitize=${kind})
    endforeach()
endif()

laneway_add_tests(command_tests
    SOURCES ../fixture/file.c run.c usage.c inspect.c call.c stress.c scripts.c check.c overrides.c
            bench.c examples.c
    LIBRARIES laneway PkgConfig::JANSSON PkgConfig::LIBXML2 laneway_bench m
    DEFINES COMMAND="$<TARGET_FILE:laneway_command>"
            ECHO_PLUGIN="$<TARGET_FILE:command_echo>"
            SKITTISH="$<TARGET_FILE:command_skittish>"
            SHAPES="$<TARGET_FILE:plugin_shapes>"
            SPECIMEN="$<TARGET_FILE:command_specimen>"
            TRESPASSER="$<TARGET_FILE:command_trespasser>"
            RIDDLES="$<TARGET_FILE:command_riddles>"
            DEPENDENT="$<TARGET_FILE:command_dependent>"
            DEPENDENCY="$<TARGET_FILE:command_dependency>"
            MONEY="$<TARGET_FILE:command_money>"
            FORGER="$<TARGET_FILE:command_forger>"
            MODEST="$<TARGET_FILE:command_modest>"
            PINNED="$<TARGET_FILE:command_pinned>"
            CROWD="$<TARGET_FILE:command_crowd>"
            DICE="$<TARGET_FILE:command_dice>"
            WITH_FFI=$<BOOL:${LANEWAY_FFI}>
            SPOOLER="$<TARGET_FILE:command_spooler>"
            EXAMPLES="$<TARGET_FILE_DIR:example_host>"
    DEPENDS laneway_command command_pinned command_dice command_crowd command_skittish
            command_echo command_specimen command_trespasser command_riddles
            command_dependent command_money command_forger command_modest command_spooler
            plugin_shapes example_host example_slug example_numbers example_tickets)
if(LANEWAY_FFI)
    target_sources(command_tests PRIVATE declared.c)
    string(COMPARE NOTEQUAL "${LANEWAY_SANITIZE}" "" sanitized)
    target_compile_definitions(command_tests PRIVATE SANITIZED=${sanitized}
        SPECIMENS="$<TARGET_FILE:specimens>" NATIVES="$<TARGET_FILE:natives>")
    add_dependencies(command_tests specimens natives)
endif()
if(TARGET command_thread)
    add_dependencies(command_tests command_thread command_address)
    target_compile_definitions(command_tests PRIVATE
        WITH_TSAN="$<TARGET_FILE:command_thread>" WITH_ASAN="$<TARGET_FILE:command_address>")
endif()
if(LANEWAY_SANITIZE MATCHES thread)
    target_compile_definitions(command_tests PRIVATE UNDER_THREAD_SANITIZER)
endif()

laneway_add_tests(notation_tests SOURCES words.c notation.c LIBRARIES laneway_stress m)

laneway_add_tests(sandbox_tests
    SOURCES sandbox.c
    LIBRARIES laneway_sandbox PkgConfig::SECCOMP ${CMAKE_DL_LIBS} -Wl,--wrap=syscall
    DEFINES TRESPASSER="$<TARGET_FILE:command_trespasser>"
    DEPENDS command_trespasser)

laneway_add_tests(generator_tests
    SOURCES generator.c
    LIBRARIES laneway_generator
    DEFINES RIDDLES="$<TARGET_FILE:command_riddles>"
            STRIPPED_RIDDLES="$<TARGET_FILE:command_stripped_riddles>"
    DEPENDS command_riddles command_stripped_riddles)
