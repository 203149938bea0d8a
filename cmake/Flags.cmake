# How everything in the project is compiled.

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_UNITY_BUILD OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
if(PROJECT_IS_TOP_LEVEL)
    set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()

# An enclosing VM may well have a runtime/vm.h of its own.
include_directories(BEFORE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
add_compile_definitions(_GNU_SOURCE)
add_compile_options(
    -Wall -Wextra -Wconversion -Wshadow -Wformat=2
    "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>"
    $<$<BOOL:${LANEWAY_WERROR}>:-Werror>)

if(LANEWAY_SANITIZE)
    add_compile_options(-fsanitize=${LANEWAY_SANITIZE} -fno-sanitize-recover=all
                        -fno-omit-frame-pointer -g)
    add_link_options(-fsanitize=${LANEWAY_SANITIZE})
endif()

if(LANEWAY_SANITIZE MATCHES address)
    add_library(laneway_asan_options OBJECT ${CMAKE_CURRENT_LIST_DIR}/asan_options.c)
    target_compile_options(laneway_asan_options PRIVATE -fno-sanitize=all)
    set(is_program $<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>)
    link_libraries($<BUILD_INTERFACE:$<${is_program}:$<TARGET_OBJECTS:laneway_asan_options>>>)
endif()
