laneway_add_plugin(lua_bench_plugin ID bench SOURCES plugin.c)
laneway_add_lua_module(lua_bench_by_hand by_hand ${CMAKE_CURRENT_BINARY_DIR} by_hand.c)
laneway_add_lua_module(lua_bench_gated by_hand ${CMAKE_CURRENT_BINARY_DIR}/gated by_hand.c)
