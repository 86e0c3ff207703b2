cmake_minimum_required(VERSION 3.25)
project(spvflow VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "MLIR's SPIR-V dialect to SPIR-V binaries and back, checked")

option(SPVFLOW_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(SPVFLOW_BUILD_BENCHMARKS "Build the benchmarks" OFF)
option(SPVFLOW_WERROR "Treat warnings as errors" OFF)
option(SPVFLOW_SANITIZE "Build with ASan and UBSan" OFF)
option(SPVFLOW_LIBFUZZER "Build for libFuzzer, with its targets" OFF)
set(SPVFLOW_DEPS_DIR "" CACHE PATH
  "Folder of conda-forge packages made by scripts/setup; empty to use none")
set(SPVFLOW_SHARED_DIR "" CACHE PATH
  "Folder with the corpus/ and triton/ test inputs; empty to skip their tests")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

# A project that embeds spvflow builds only the targets that it uses.
if(NOT PROJECT_IS_TOP_LEVEL)
  set_property(DIRECTORY PROPERTY EXCLUDE_FROM_ALL TRUE)
endif()

include(cmake/Dependencies.cmake)
include(cmake/Targets.cmake)

# Lowest first: a library may link only those before it.
add_subdirectory(support)
add_subdirectory(binary)
add_subdirectory(cfg)
add_subdirectory(dialect)
add_subdirectory(canonicalize)
add_subdirectory(input)
add_subdirectory(serializer)
add_subdirectory(deserializer)
add_subdirectory(runtime)
add_subdirectory(validate)
add_subdirectory(fuzz)
add_subdirectory(bindings)
add_subdirectory(tools)

get_property(commands GLOBAL PROPERTY SPVFLOW_TOOLS)
add_custom_target(spvflow-commands DEPENDS ${commands})

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/Install.cmake)
endif()

if(SPVFLOW_BUILD_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()

if(SPVFLOW_BUILD_BENCHMARKS)
  add_subdirectory(bench)
endif()
