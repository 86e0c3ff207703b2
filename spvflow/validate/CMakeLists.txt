spvflow_add_room(validate PCH mlir
  SOURCES
    SpirvTools.cpp
  LINK
    spvflow::cfg
    ${SPVFLOW_SPIRV_TOOLS})
