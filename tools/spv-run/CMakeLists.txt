spvflow_add_tool(spv-run PCH mlir
  SOURCES
    Main.cpp
    Report.cpp
    Subject.cpp
  LINK
    spvflow::runtime
    spvflow::validate
    spvflow-tool-support)
