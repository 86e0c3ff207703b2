spvflow_add_library(canonicalize PCH mlir
  SOURCES
    Canonicalize.cpp
    DeadBlocks.cpp
    MergeBlocks.cpp
    Patterns.cpp
  HEADERS canonicalize/Canonicalize.h
  LINK spvflow::cfg spvflow::dialect MLIRPass MLIRTransformUtils)
