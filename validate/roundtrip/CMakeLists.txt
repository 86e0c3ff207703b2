spvflow_add_library(validate PCH mlir
  SOURCES
    BinaryChecker.cpp
    ExternalCommand.cpp
    InputFaults.cpp
    Losses.cpp
    OptimizerAudit.cpp
    Reread.cpp
    RoundTrip.cpp
    RoundTripResult.cpp
  LINK
    spvflow::deserializer
    spvflow::equivalence
    spvflow::input
    spvflow::prover
    spvflow::serializer)
