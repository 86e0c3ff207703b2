spvflow_add_library(deserializer PCH mlir
  SOURCES
    BuildOps.cpp
    BuildRegions.cpp
    Constants.cpp
    DebugInfo.cpp
    Deserialize.cpp
    Functions.cpp
    GlobalNames.cpp
    Globals.cpp
    Locator.cpp
    Materialize.cpp
    ReadBlocks.cpp
    Source.cpp
    Symbols.cpp
    Types.cpp
    Values.cpp
  HEADERS deserializer/Deserialize.h
  LINK spvflow::cfg spvflow::dialect)
