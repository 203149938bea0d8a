# Every build compiles the targets, so that warnings and clang-tidy cover them.
set(parsers signature descriptor overrides places elf utf8 words notation prototypes)
foreach(name fuzz ${parsers})
    add_library(fuzz_${name}_object OBJECT ${name}.c)
endforeach()
target_compile_definitions(fuzz_overrides_object PRIVATE SUMS_PLUGIN="$<TARGET_FILE:plugin_sums>")

if(NOT (CMAKE_C_COMPILER_ID STREQUAL Clang AND LANEWAY_SANITIZE MATCHES address))
    return()
endif()

set(call_sources calls/digest.c calls/literal.c calls/parse.c calls/script.c calls/script_file.c
                 calls/slots.c text/lines.c text/problem.c text/text.c text/words.c)
list(TRANSFORM call_sources PREPEND ${PROJECT_SOURCE_DIR}/stress/)
add_library(fuzzed_code STATIC ${library_sources} ${call_sources})
target_compile_options(fuzzed_code PRIVATE -O1 -fsanitize=fuzzer-no-link)
target_link_libraries(fuzzed_code PUBLIC laneway_dependencies m)

# Seeds for the ELF reader: without the sanitizers' weight, so that mutations hit the headers.
laneway_add_plugin(elf_seed SOURCES ../plugins/sums.c DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/elf)
set_target_properties(elf_seed PROPERTIES
    COMPILE_OPTIONS -g0 LINK_OPTIONS "-nostdlib;LINKER:-z,noseparate-code,-z,norelro")

foreach(name IN LISTS parsers)
    add_executable(fuzz_${name})
    target_link_libraries(fuzz_${name} PRIVATE fuzz_${name}_object fuzz_fuzz_object fuzzed_code)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    set_target_properties(fuzz_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    set(seeds ${CMAKE_CURRENT_SOURCE_DIR}/seeds/${name}.txt)
    if(name STREQUAL elf)
        set(seeds $<TARGET_FILE_DIR:elf_seed>)
    endif()
    add_test(NAME fuzz.${name}
             COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run.sh $<TARGET_FILE:fuzz_${name}> ${seeds}
                     -seed=1 -runs=100000)
    set_tests_properties(fuzz.${name} PROPERTIES TIMEOUT 120 LABELS fuzz_tests)
endforeach()
target_link_options(fuzz_elf PRIVATE LINKER:--wrap=mmap,--wrap=munmap)
add_dependencies(fuzz_elf elf_seed)
add_dependencies(fuzz_overrides plugin_sums)
