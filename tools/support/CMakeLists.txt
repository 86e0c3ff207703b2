add_library(spvflow-tool-support STATIC
  Output.cpp
  Tool.cpp)
target_link_libraries(spvflow-tool-support PUBLIC spvflow::binary)
set_source_files_properties(Tool.cpp PROPERTIES
  COMPILE_DEFINITIONS "SPVFLOW_VERSION=\"${PROJECT_VERSION}\"")
spvflow_use_pch(spvflow-tool-support llvm)
