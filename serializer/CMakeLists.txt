spvflow_add_room(serializer PCH mlir
  SOURCES
    Constants.cpp
    Convergence.cpp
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
    structurize/ChooseMerges.cpp
    structurize/Junction.cpp
    structurize/MakeReducible.cpp
    structurize/NestConstructs.cpp
    structurize/Outline.cpp
    structurize/Structurize.cpp
  HEADERS Serialize.h
  LINK spvflow::cfg spvflow::dialect)
