spvflow_add_room(validate PCH mlir
  SOURCES
    AssemblyMap.cpp
    Finding.cpp
    Inspection.cpp
    SpirvTools.cpp
  LINK
    spvflow::cfg
    spvflow::dialect
    ${SPVFLOW_SPIRV_TOOLS})
