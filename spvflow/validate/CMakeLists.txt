spvflow_add_room(validate PCH mlir
  SOURCES
    AssemblyMap.cpp
    ExternalSerializer.cpp
    Finding.cpp
    FindingText.cpp
    Inspection.cpp
    RoundTrip.cpp
    RoundTripResult.cpp
    SpirvTools.cpp
  LINK
    spvflow::cfg
    spvflow::deserializer
    spvflow::dialect
    spvflow::serializer
    ${SPVFLOW_SPIRV_TOOLS})
