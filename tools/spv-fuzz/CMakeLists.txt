spvflow_add_tool(spv-fuzz PCH mlir
  SOURCES
    Campaign.cpp
    Console.cpp
    Investigate.cpp
    Main.cpp
    Report.cpp
    Space.cpp
  LINK spvflow-fuzz spvflow-tool-support)
