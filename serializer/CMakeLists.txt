spvflow_add_library(serializer PCH mlir
  SOURCES
    Attributes.cpp
    Constants.cpp
    Convergence.cpp
    Declarations.cpp
    EmitBlocks.cpp
    Flatten.cpp
    Functions.cpp
    Instructions.cpp
    ModuleWriter.cpp
    Serialize.cpp
    Symbols.cpp
    Types.cpp
  HEADERS serializer/Serialize.h
  LINK spvflow::cfg spvflow::dialect)
