spvflow_add_room(validate PCH mlir
  SOURCES
    AssemblyMap.cpp
    ExternalSerializer.cpp
    Finding.cpp
    FindingText.cpp
    Inspection.cpp
    SpirvTools.cpp
  LINK
    spvflow::cfg
    spvflow::dialect
    ${SPVFLOW_SPIRV_TOOLS})
