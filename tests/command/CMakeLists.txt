laneway_add_plugin(command_echo ID echo SOURCES plugins/echo.c)
laneway_add_plugin(command_specimen ID specimen SOURCES plugins/specimen.c)
laneway_add_plugin(command_trespasser ID trespasser SOURCES plugins/trespasser.c)

# A plugin with a library that the loader has not been told how to find.
add_library(command_dependency SHARED plugins/echo.c)
laneway_add_plugin(command_dependent ID dependent SOURCES plugins/echo.c)
target_link_libraries(command_dependent PRIVATE -Wl,--no-as-needed command_dependency)
set_target_properties(command_dependency PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
set_target_properties(command_dependent PROPERTIES SKIP_BUILD_RPATH ON)

# The generator reads these two's code, so they are built as plugins ship: without sanitizers.
laneway_add_plugin(command_riddles ID riddles SOURCES plugins/riddles.c)
laneway_add_plugin(command_stripped_riddles ID stripped SOURCES plugins/riddles.c)
target_compile_options(command_riddles PRIVATE -O0 -fno-sanitize=all)
target_compile_options(command_stripped_riddles PRIVATE -O2 -fno-sanitize=all)
target_link_options(command_stripped_riddles PRIVATE -s)

laneway_add_tests(command_tests
    SOURCES run.c usage.c inspect.c call.c stress.c scripts.c examples.c
    LIBRARIES laneway PkgConfig::JANSSON
    DEFINES COMMAND="$<TARGET_FILE:laneway_command>"
            ECHO_PLUGIN="$<TARGET_FILE:command_echo>"
            SPECIMEN="$<TARGET_FILE:command_specimen>"
            TRESPASSER="$<TARGET_FILE:command_trespasser>"
            RIDDLES="$<TARGET_FILE:command_riddles>"
            DEPENDENT="$<TARGET_FILE:command_dependent>"
            DEPENDENCY="$<TARGET_FILE:command_dependency>"
            EXAMPLES="$<TARGET_FILE_DIR:example_host>"
    DEPENDS laneway_command command_echo command_specimen command_trespasser command_riddles
            command_dependent example_money
            example_host example_slug example_numbers example_tickets)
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
