# The files' names say nothing of their namespaces.
laneway_add_plugin(shell_first ID first SOURCES plugin.c DEFINES EDITION=1)
laneway_add_plugin(shell_second ID second SOURCES plugin.c DEFINES EDITION=2)
laneway_add_plugin(shell_fatal ID fatal SOURCES plugin.c DEFINES EDITION=0)

laneway_add_tests(shell_tests
    SOURCES ../command/run.c ../fixture/file.c dialogue.c shell.c shell_terminal.c
    LIBRARIES PkgConfig::JANSSON
    DEFINES COMMAND="$<TARGET_FILE:laneway_command>"
            FIRST="$<TARGET_FILE:shell_first>"
            SECOND="$<TARGET_FILE:shell_second>"
            FATAL="$<TARGET_FILE:shell_fatal>"
            ECHO_PLUGIN="$<TARGET_FILE:command_echo>"
            HAS_FFI=$<BOOL:${LANEWAY_FFI}>
    DEPENDS laneway_command shell_first shell_second shell_fatal command_echo
    TIMEOUT 30)
