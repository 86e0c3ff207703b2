spvflow_add_tool(spv-equiv PCH mlir
  SOURCES Main.cpp Report.cpp
  LINK spvflow::equivalence spvflow-tool-support)
