include(CMakeFindDependencyMacro)
find_dependency(Threads)
include(${CMAKE_CURRENT_LIST_DIR}/LanewayTargets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/Plugin.cmake)
