# Read by find_package(tickbox), and gives the target tickbox::tickbox.
include(${CMAKE_CURRENT_LIST_DIR}/libraries.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/targets.cmake)
