spvflow_add_library(serializer PCH mlir
  SOURCES
    Attributes.cpp
    Constants.cpp
    Convergence.cpp
    DebugInfo.cpp
    Declarations.cpp
    EmitBlocks.cpp
    Flatten.cpp
    Functions.cpp
    Instructions.cpp
    ModuleWriter.cpp
    Names.cpp
    PlaceDebugInfo.cpp
    Serialize.cpp
    Symbols.cpp
    Types.cpp
  HEADERS serializer/Serialize.h
  LINK spvflow::cfg spvflow::dialect)
