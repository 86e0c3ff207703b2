spvflow_add_library(support PCH llvm
  SOURCES
    Finding.cpp
    FindingText.cpp
    Workers.cpp
  LINK spvflow-llvm)
