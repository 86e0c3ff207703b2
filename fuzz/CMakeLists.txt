# Neither library is installed: users reach them through spv-fuzz.

# Programs that know their own answer. Uses neither translator.
add_library(spvflow-fuzz-programs STATIC
  Answer.cpp
  BuildBinary.cpp
  BuildModule.cpp
  Enumerate.cpp
  Features.cpp
  Flesh.cpp
  Generate.cpp
  Recipe.cpp
  Shrink.cpp)
target_link_libraries(spvflow-fuzz-programs PUBLIC
  spvflow::cfg MLIRSPIRVDialect)
spvflow_use_pch(spvflow-fuzz-programs mlir)

# What judges them, and reduces those that fail.
add_library(spvflow-fuzz STATIC
  Oracles.cpp
  Program.cpp
  Reduce.cpp
  ReduceBinary.cpp
  ReduceModule.cpp
  Reproducer.cpp)
target_link_libraries(spvflow-fuzz PUBLIC
  spvflow-fuzz-programs spvflow::runtime spvflow::validate MLIRTransformUtils)
spvflow_use_pch(spvflow-fuzz mlir)

add_subdirectory(parsers)
