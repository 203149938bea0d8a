# Debian's musl-gcc, on a system whose own C library is glibc.
set(CMAKE_C_COMPILER musl-gcc)

# The system's libraries are for glibc.
set(CMAKE_FIND_USE_CMAKE_SYSTEM_PATH OFF)

# Its only unwinder is the one that was built for glibc, which does not link against musl.
set(CMAKE_C_COMPILE_OBJECT
    "<CMAKE_C_COMPILER> <DEFINES> <INCLUDES> <FLAGS> -fno-exceptions -o <OBJECT> -c <SOURCE>")

# The tests need the kernel's headers, and must not see glibc's, which lie beside them.
set(CMAKE_C_STANDARD_INCLUDE_DIRECTORIES ${CMAKE_BINARY_DIR}/kernel)
file(MAKE_DIRECTORY ${CMAKE_BINARY_DIR}/kernel)
foreach(folder linux asm-generic ${CMAKE_HOST_SYSTEM_PROCESSOR}-linux-gnu/asm)
    cmake_path(GET folder FILENAME name)
    file(CREATE_LINK /usr/include/${folder} ${CMAKE_BINARY_DIR}/kernel/${name} SYMBOLIC)
endforeach()
