laneway_add_plugin(command_echo ID echo SOURCES plugins/echo.c)
laneway_add_plugin(command_specimen ID specimen SOURCES plugins/specimen.c)
laneway_add_plugin(command_trespasser ID trespasser SOURCES plugins/trespasser.c)

laneway_add_tests(command_tests
    SOURCES run.c usage.c inspect.c call.c stress.c examples.c
    LIBRARIES laneway PkgConfig::JANSSON
    DEFINES COMMAND="$<TARGET_FILE:laneway_command>"
            ECHO_PLUGIN="$<TARGET_FILE:command_echo>"
            SPECIMEN="$<TARGET_FILE:command_specimen>"
            EXAMPLES="$<TARGET_FILE_DIR:example_host>"
    DEPENDS laneway_command command_echo command_specimen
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
