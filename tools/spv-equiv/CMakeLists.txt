# spvflow-worker links this too.
add_library(spv-equiv-core STATIC Launches.cpp)
target_link_libraries(spv-equiv-core PUBLIC spvflow::equivalence)
spvflow_use_pch(spv-equiv-core mlir)

spvflow_add_tool(spv-equiv PCH mlir
  SOURCES Main.cpp Report.cpp
  LINK spv-equiv-core spvflow-tool-support)
