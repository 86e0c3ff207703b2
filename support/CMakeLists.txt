spvflow_add_library(support PCH llvm
  SOURCES
    ChildProcess.cpp
    Finding.cpp
    FindingText.cpp
    Workers.cpp
  LINK spvflow-llvm)
