laneway_add_tests(lane_tests SOURCES barrier.c crowd.c exclusion.c starvation.c
                  LIBRARIES test_fixture)
