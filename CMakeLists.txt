cmake_minimum_required(VERSION 3.22)
project(tickbox VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "A headless, deterministic 2D game server")

option(TICKBOX_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_package(PkgConfig REQUIRED)
include(cmake/targets.cmake)

add_subdirectory(sim)
add_subdirectory(protocol)
add_subdirectory(server)
add_subdirectory(tools)

if(TICKBOX_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
