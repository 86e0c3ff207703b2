spvflow_add_room(cfg PCH llvm
  SOURCES
    Dominators.cpp
    Graph.cpp
  LINK spvflow::binary)
