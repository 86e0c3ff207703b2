# spvflow-worker links this too.
add_library(spv-translate-core STATIC Translate.cpp)
target_link_libraries(spv-translate-core PUBLIC
  spvflow::canonicalize spvflow::validate spvflow-tool-support)
spvflow_use_pch(spv-translate-core mlir)

spvflow_add_tool(spv-translate PCH mlir
  SOURCES Main.cpp
  LINK spv-translate-core)
