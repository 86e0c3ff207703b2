# One program, build/bench/spvflow-bench; choose with --benchmark_filter.

find_package(benchmark REQUIRED)

add_executable(spvflow-bench
  CheckBench.cpp
  FuzzBench.cpp
  ProveBench.cpp
  Shapes.cpp)
target_link_libraries(spvflow-bench PRIVATE
  spvflow-fuzz
  spvflow::serializer
  spvflow::validate
  benchmark::benchmark_main)
set_target_properties(spvflow-bench PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
spvflow_use_pch(spvflow-bench mlir)
