cmake_minimum_required(VERSION 3.22)
project(tickbox VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "A headless, deterministic 2D game server")

include(CMakeDependentOption)
option(TICKBOX_SERVER "Build the program, not only the library" ${PROJECT_IS_TOP_LEVEL})
cmake_dependent_option(TICKBOX_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL} TICKBOX_SERVER OFF)
option(TICKBOX_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
# The core goes into a shared library. Hidden symbols keep that as fast as it is in a program.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# A unity build takes each target whole, so a clash of names shows whatever files are added later.
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

if(TICKBOX_WASM32)
  set(CMAKE_EXECUTABLE_SUFFIX .wasm)
  set(CMAKE_POSITION_INDEPENDENT_CODE OFF)
  include(cmake/wasm_size.cmake)
  include(cmake/wasm_sources.cmake)
  add_subdirectory(protocol/embed/wasm/runtime)
  link_libraries(tickbox_runtime)
endif()

include(GNUInstallDirs)
include(cmake/libraries.cmake)
include(cmake/targets.cmake)

add_subdirectory(sim)
add_subdirectory(protocol)
add_subdirectory(tools/determinism)

if(TICKBOX_WASM32)
  add_subdirectory(protocol/embed/wasm)
  add_subdirectory(tools/cli/wasm)
endif()

if(TARGET tickbox_c)
  include(cmake/install_library.cmake)
endif()

if(TICKBOX_SERVER)
  add_subdirectory(server)
  add_subdirectory(tools)
  include(cmake/packaging.cmake)
endif()

if(TICKBOX_TESTS)
  enable_testing()
  include(cmake/tests.cmake)
  add_subdirectory(tests)
endif()
