# mlir-opt is not built with the sanitizers, and so could not load the plugin.
if(SPVFLOW_SANITIZE)
  return()
endif()

add_library(spvflow-plugin MODULE
  LegalizeEdges.cpp
  Plugin.cpp)
set_target_properties(spvflow-plugin PROPERTIES PREFIX "")
set_source_files_properties(Plugin.cpp PROPERTIES
  COMPILE_DEFINITIONS "SPVFLOW_VERSION=\"${PROJECT_VERSION}\"")
spvflow_use_pch(spvflow-plugin mlir)

# The host has MLIR and LLVM, and a second copy would clash with its own. So the
# plugin takes our archives as files, without what they link.
foreach(library canonicalize gpu inspection serializer input dialect cfg binary support)
  add_dependencies(spvflow-plugin spvflow-${library})
  target_link_libraries(spvflow-plugin PRIVATE $<TARGET_FILE:spvflow-${library}>)
endforeach()
target_link_libraries(spvflow-plugin PRIVATE ${SPVFLOW_SPIRV_TOOLS})
