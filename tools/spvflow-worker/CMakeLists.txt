# The program behind libspvflow.so. It shares the commands' code, so that a call
# does what the command does.
add_executable(spvflow-worker
  Call.cpp
  Compare.cpp
  Main.cpp
  Run.cpp
  Translate.cpp
  Validate.cpp)
target_link_libraries(spvflow-worker PRIVATE
  spv-check-core spv-equiv-core spv-roundtrip-core spv-translate-core)
set_target_properties(spvflow-worker PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/libexec/spvflow")
spvflow_use_pch(spvflow-worker mlir)
add_dependencies(spvflow-c spvflow-worker)
