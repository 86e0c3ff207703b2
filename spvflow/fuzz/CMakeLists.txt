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
