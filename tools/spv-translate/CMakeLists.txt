spvflow_add_tool(spv-translate PCH mlir
  SOURCES
    Main.cpp
    Translate.cpp
  LINK
    spvflow::serializer
    spvflow::validate
    spvflow-tool-support)
