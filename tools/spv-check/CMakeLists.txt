spvflow_add_tool(spv-check PCH mlir
  SOURCES Checker.cpp Main.cpp Report.cpp
  LINK spvflow::serializer spvflow::validate spvflow-tool-support)
