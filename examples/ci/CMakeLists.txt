# Makes `ctest` round-trip every module below a folder.
cmake_minimum_required(VERSION 3.25)
project(kernels LANGUAGES NONE)

find_package(spvflow REQUIRED COMPONENTS commands)
enable_testing()
add_test(NAME spirv-roundtrip
  COMMAND spvflow::spv-roundtrip "${CMAKE_CURRENT_SOURCE_DIR}/.."
    --html spirv-report.html)
