spvflow_add_room(gpu PCH mlir
  SOURCES Target.cpp
  HEADERS Target.h
  LINK spvflow::serializer MLIRGPUDialect)
