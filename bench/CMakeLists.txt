# One program, build/bench/spvflow-bench; choose with --benchmark_filter.

find_package(benchmark REQUIRED)

add_executable(spvflow-bench
  CheckBench.cpp
  Cost.cpp
  FuzzBench.cpp
  ProveBench.cpp
  Shapes.cpp
  TranslateBench.cpp)
target_compile_definitions(spvflow-bench PRIVATE
  SPVFLOW_REAL_MODULES="${PROJECT_SOURCE_DIR}/test/cases/lowered")
target_link_libraries(spvflow-bench PRIVATE
  spvflow-fuzz
  spvflow::serializer
  spvflow::validate
  MLIRSPIRVDeserialization
  MLIRSPIRVSerialization
  benchmark::benchmark_main)
set_target_properties(spvflow-bench PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
spvflow_use_pch(spvflow-bench mlir)
