spvflow_add_library(equivalence PCH mlir
  SOURCES
    Compare.cpp
    Declarations.cpp
    Decorations.cpp
    Equivalence.cpp
    FloatRules.cpp
    Generator.cpp
    Interface.cpp
    Runner.cpp
    Search.cpp
    Shrink.cpp
    Subject.cpp
    Types.cpp
  HEADERS validate/Equivalence.h
  LINK
    spvflow::deserializer
    spvflow::input
    spvflow::prover
    spvflow::runtime
    spvflow::serializer)
