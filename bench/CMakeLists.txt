# build/bench/spvflow-bench measures times, and spvflow-growth counts
# instructions and memory. scripts/bench runs both.

find_package(benchmark REQUIRED)
find_package(SPIRV-Tools-opt REQUIRED CONFIG NO_DEFAULT_PATH
  PATHS "${SPIRV-Tools_DIR}-opt")

add_library(spvflow-bench-inputs STATIC Shapes.cpp Tangles.cpp)
target_link_libraries(spvflow-bench-inputs PUBLIC spvflow-fuzz)

add_executable(spvflow-bench
  CheckBench.cpp
  FuzzBench.cpp
  KernelBench.cpp
  ProveBench.cpp
  StructurizeBench.cpp
  TranslateBench.cpp)
target_compile_definitions(spvflow-bench PRIVATE
  SPVFLOW_REAL_MODULES="${PROJECT_SOURCE_DIR}/test/cases/lowered")
target_link_libraries(spvflow-bench PRIVATE
  spvflow-bench-inputs
  MLIRSPIRVDeserialization
  MLIRSPIRVSerialization
  SPIRV-Tools-opt
  benchmark::benchmark_main)

add_executable(spvflow-growth Growth.cpp Heap.cpp)
target_link_libraries(spvflow-growth PRIVATE spvflow-bench-inputs)

foreach(target spvflow-bench-inputs spvflow-bench spvflow-growth)
  set_target_properties(${target} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  spvflow_use_pch(${target} mlir)
endforeach()
