file(GLOB sources CONFIGURE_DEPENDS *.c)

# laneway_add_lua_module(TARGET NAME DIRECTORY SOURCE...)
#
# Builds DIRECTORY/NAME.so. It is not linked with Lua: the program that loads it has the one copy.
function(laneway_add_lua_module target name directory)
    add_library(${target} MODULE ${ARGN})
    target_include_directories(${target} SYSTEM PRIVATE ${LUA_INCLUDE_DIR})
    target_compile_options(${target} PRIVATE -fno-plt)
    set_target_properties(${target} PROPERTIES
        OUTPUT_NAME ${name} PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${directory})
endfunction()

laneway_add_lua_module(laneway_lua laneway ${PROJECT_BINARY_DIR}/lib/lua/5.4 ${sources})
target_link_libraries(laneway_lua PRIVATE Laneway::laneway ${CMAKE_DL_LIBS})
# So that a thread that is cancelled in a call runs its cleanups.
target_compile_options(laneway_lua PRIVATE -fexceptions)
# Gated modules call into this one, even from states that have not loaded it.
target_link_options(laneway_lua PRIVATE LINKER:-z,nodelete)

# For programs that embed Lua.
add_library(lua_interpreter INTERFACE)
target_include_directories(lua_interpreter SYSTEM INTERFACE ${LUA_INCLUDE_DIR})
target_link_libraries(lua_interpreter INTERFACE ${LUA_LIBRARIES} Threads::Threads)

if(LANEWAY_EXAMPLES)
    add_subdirectory(bench)
    add_subdirectory(${PROJECT_SOURCE_DIR}/examples/lua ${PROJECT_BINARY_DIR}/examples/lua)
endif()
