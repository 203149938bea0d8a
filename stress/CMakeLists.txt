file(GLOB_RECURSE stress_sources CONFIGURE_DEPENDS *.c)
add_library(laneway_stress STATIC ${stress_sources})
target_link_libraries(laneway_stress PUBLIC laneway PRIVATE m)
