file(GLOB sources CONFIGURE_DEPENDS *.c)
laneway_add_tests(library_tests SOURCES ${sources} LIBRARIES test_fixture
                  DEFINES SANITIZERS="${LANEWAY_SANITIZE}")
