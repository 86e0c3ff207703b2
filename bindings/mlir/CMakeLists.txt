spvflow_add_library(gpu PCH mlir
  SOURCES GpuTarget.cpp
  HEADERS gpu/Target.h
  LINK spvflow::serializer MLIRGPUDialect)

add_subdirectory(plugin)
