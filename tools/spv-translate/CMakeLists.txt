spvflow_add_tool(spv-translate PCH mlir
  SOURCES
    Main.cpp
    Translate.cpp
  LINK
    spvflow::deserializer
    spvflow::serializer
    spvflow::validate
    spvflow-tool-support)
