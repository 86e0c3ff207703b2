spvflow_add_room(serializer PCH mlir
  SOURCES
    Constants.cpp
    Declarations.cpp
    EmitBlocks.cpp
    Flatten.cpp
    Functions.cpp
    Instructions.cpp
    ModuleWriter.cpp
    OrderCases.cpp
    Serialize.cpp
    Symbols.cpp
    Types.cpp
  HEADERS Serialize.h
  LINK spvflow::cfg spvflow::dialect)
