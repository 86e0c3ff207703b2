spvflow_add_room(cfg PCH llvm
  SOURCES
    Check.cpp
    Dominators.cpp
    Dot.cpp
    FlatFunction.cpp
    FlatNest.cpp
    FlatValues.cpp
    LegalizeEdges.cpp
    RemoveIllegalPhis.cpp
    RestoreDominance.cpp
    Function.cpp
    Graph.cpp
    Names.cpp
    Structure.cpp
    rules/Blocks.cpp
    rules/Constructs.cpp
    rules/Limits.cpp
    rules/Merges.cpp
    rules/Phis.cpp
    rules/Report.cpp
    rules/Shaders.cpp
    rules/Switches.cpp
    rules/Terminators.cpp
    rules/Values.cpp
  LINK spvflow::binary)
