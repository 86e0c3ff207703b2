spvflow_add_tool(spv-fuzz PCH mlir
  SOURCES
    Console.cpp
    Main.cpp
  LINK spvflow-fuzz spvflow-tool-support)
