# spvflow-worker links this too.
add_library(spv-check-core STATIC Checker.cpp Report.cpp)
target_link_libraries(spv-check-core PUBLIC
  spvflow::validate spvflow-tool-support)
spvflow_use_pch(spv-check-core mlir)

spvflow_add_tool(spv-check PCH mlir
  SOURCES Main.cpp
  LINK spv-check-core)
