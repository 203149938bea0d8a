laneway_add_tests(resource_tests SOURCES heap.c memory.c warm_calls.c LIBRARIES test_fixture)
